{# One row per node whose parent and sibling are not redundant. Of two siblings with the same tidset,
   the later one leads only to closures that the earlier one leads to. #}
WITH equivalent_siblings AS (
    SELECT sibling AS id
    FROM (
        {{ candidates_sql | indent(8) }}
    )
    WHERE support_count = parent_support_count AND support_count = sibling_support_count
)
SELECT *
FROM (
    {{ nodes_sql | indent }}
)
WHERE parent NOT IN (FROM equivalent_siblings) AND sibling NOT IN (FROM equivalent_siblings)
