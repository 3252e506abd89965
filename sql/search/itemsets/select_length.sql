{# One row per itemset of `length` items, with one column per item index. #}
{% from 'macros/items.sql' import index_columns %}
{% set other_columns = (['support_count'] + columns | list) | join(', ') %}
{% if level %}
SELECT {{ index_columns(length) }}, {{ other_columns }} FROM {{ level }}
{% endif %}
{{ 'UNION ALL' if level and lists }}
{% if lists %}
SELECT {% for i in range(1, length + 1) %}item_indexes[{{ i }}] AS item_index_{{ i }}, {% endfor %}{{ other_columns }}
FROM {{ lists }}
WHERE len(item_indexes) = {{ length }}
{% endif %}
