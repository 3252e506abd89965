{# One row for each of the top k patterns, or for all without `top_k`, with its rank as `id`. #}
{% from 'macros/order.sql' import ranking_order %}
{% set order = ranking_order([score_column], item_columns, log_column) %}
SELECT row_number() OVER (ORDER BY {{ order }}) AS id, * EXCLUDE (id{{ ', ' ~ log_column if log_column }})
FROM (
    SELECT *
    FROM (
        {{ patterns_sql | indent(8) }}
    ) AS pattern
{% if top_k %}
    ORDER BY {{ order }}
    LIMIT {{ top_k }}
{% endif %}
) AS pattern
ORDER BY 1 ASC
