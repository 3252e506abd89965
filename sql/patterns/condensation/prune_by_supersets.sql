{# One row per itemset that has no immediate superset or, with `requires_equal_count`, none with the
   same count. #}
{% import 'macros/items.sql' as items %}
SELECT *
FROM {{ itemsets }}
{% if supersets %}
ANTI JOIN (
    SELECT {{ items.subset_index_columns(length + 1, 'omitted_item') }}, support_count
    FROM (SELECT *, unnest([{{ items.index_columns(length + 1) }}]) AS omitted_item FROM {{ supersets }})
) USING ({{ items.index_columns(length) }}{{ ', support_count' if requires_equal_count }})
{% endif %}
