{# One row for each of the top k patterns of each group, or for all without `top_k`. `id` numbers them by
   group and then by rank. #}
{% from 'macros/groups.sql' import get_group_index %}
{% from 'macros/order.sql' import ranking_order %}
SELECT row_number() OVER (ORDER BY group_index ASC, rank ASC) AS id, * EXCLUDE (id, group_index, rank{{ ', ' ~ log_column if log_column }})
FROM (
    SELECT *, row_number() OVER (PARTITION BY group_index ORDER BY {{ ranking_order([score_column], item_columns, log_column) }}) AS rank
    FROM (
        SELECT *, {{ get_group_index(grouped_items, item_columns) }} AS group_index
        FROM (
            {{ patterns_sql | indent(12) }}
        ) AS pattern
    ) AS pattern
)
{% if top_k %}
WHERE rank <= {{ top_k }}
{% endif %}
ORDER BY 1 ASC
