{# One row per candidate that is a target itemset or an ancestor of one. #}
{% from 'macros/items.sql' import index_columns %}
SELECT *
FROM (
    {{ candidates | indent }}
)
SEMI JOIN {{ ancestors }} USING ({{ index_columns(length) }})
