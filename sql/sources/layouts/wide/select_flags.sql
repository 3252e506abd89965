{# One row per BOOLEAN cell that is true, with the name of its column as the item. #}
SELECT tid, [{{ names | map('literal') | join(', ') }}][column_index] COLLATE C AS item_value
FROM (
    {{ cells_sql | indent }}
)
WHERE raw_text
