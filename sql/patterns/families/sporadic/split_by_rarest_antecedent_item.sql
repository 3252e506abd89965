{# One row per candidate, as a rule whose antecedent has the count of its rarest item. #}
SELECT
    *,
    coalesce(least({{ 'parent_antecedent_count, ' if length > 2 }}sibling_item_count), support_count) AS antecedent_count,
    coalesce(sibling_item_count, support_count) AS item_count,
    consequent_item_count AS consequent_count
FROM (
    {{ candidates_sql | indent }}
)
