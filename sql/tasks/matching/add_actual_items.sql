{# One row per match of a prediction, with the `actual` item of its transaction in the same column. #}
WITH item_columns AS MATERIALIZED (
    {{ item_columns_sql | indent }}
)
SELECT tid, id, actual.item_value AS actual
FROM (
    {{ matches | indent }}
)
LEFT JOIN (SELECT id, column_index FROM {{ predictions }} JOIN item_columns ON item_value = item) USING (id)
LEFT JOIN (
    SELECT tid, column_index, min(item_value) AS item_value FROM {{ occurrences }} JOIN item_columns USING (item_value) GROUP BY tid, column_index
) AS actual USING (tid, column_index)
