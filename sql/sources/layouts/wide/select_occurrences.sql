{# One row per item of a transaction, with its row in `item_values`. The planner does not expect unnest
   to add rows, and would build the hash table on the cells. Passing `cell_items` through lists lowers
   its cardinality estimate. #}
SELECT {{ 'DISTINCT ' if has_duplicates }}tid, item_id
FROM (
    {{ cells_sql | indent }}
)
JOIN (
    SELECT unnest(list(cell_item), recursive := true)
    FROM (
        SELECT column_index, raw_text, item_id FROM {{ cell_items }} JOIN {{ item_values }} USING (item_value)
    ) AS cell_item
    GROUP BY hash(raw_text) % 2 = 0
) USING (column_index, raw_text)
