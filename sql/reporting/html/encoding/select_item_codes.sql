{# A row is an item of the ItemColumn `column`, in the order of the rows and of their lists. #}
{% from 'reporting/html/encoding/queries.sql' import concatenate_items %}
SELECT 2 * code + (item_position > positive_count)::INTEGER
FROM (
    SELECT raremine_rank, positive_count, unnest(item_list) AS item, generate_subscripts(item_list, 1) AS item_position
    FROM (
        SELECT raremine_rank, {{ concatenate_items(column) }} AS item_list, len({{ column.name if column.negated_name else concatenate_items(column) }}) AS positive_count
        FROM {{ rows }}
    )
)
JOIN {{ items }} ON name COLLATE C = item::VARCHAR COLLATE C
ORDER BY raremine_rank ASC, item_position ASC
