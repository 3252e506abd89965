{# One row per group and item that occurs in it, in the form of an item count. #}
{% from 'sources/queries.sql' import count_items %}
WITH counts AS MATERIALIZED (
    SELECT *, (item_value // {{ radix }})::INTEGER AS group_index
    FROM ({{ count_items(occurrences, weights) | indent(8) }})
)
SELECT item_value, is_negated, support_count, source_value, group_index, group_size, group_item_count
FROM counts
JOIN {{ source_items }} ON source_index = item_value % {{ radix }}
JOIN (
    SELECT group_index, group_size, group_item_count
    FROM {{ groups.table }}
    JOIN (SELECT group_index, count(*) AS group_item_count FROM counts GROUP BY group_index) USING (group_index)
) USING (group_index)
