{# One row per pattern of the result, with its item values in order. #}
{% import 'macros/measures.sql' as measures %}
SELECT
    row_number() OVER () AS id,
    list_select(item_values, item_indexes) AS items,
    len(item_indexes)::INTEGER AS length,
    support_count,
    {{ measures.support(n) }} AS support
FROM (
    {{ patterns_sql | indent }}
), {{ lookup }}
