{# One row per itemset, singleton, or missing subset that occurs. `is_output` flags the `itemsets`. #}
{% from 'macros/items.sql' import index_columns %}
{% if length == 1 %}
SELECT item_index AS item_index_1, support_count, item_index IN (SELECT item_index_1 FROM {{ itemsets }}) AS is_output
FROM {{ items }}
{% else %}
SELECT {{ index_columns(length) }}, support_count, true AS is_output FROM {{ itemsets }}
{% if counts %}
UNION ALL
SELECT {{ index_columns(length) }}, support_count, false FROM {{ counts }} SEMI JOIN {{ missing_subsets }} USING ({{ index_columns(length) }})
{% endif %}
{% endif %}
