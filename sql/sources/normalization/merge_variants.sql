{# One row per item of a transaction, as its most frequent variant. #}
SELECT DISTINCT occurrence.* REPLACE (coalesce(canonical_value, occurrence.item_value) AS item_value)
FROM {{ occurrences }} AS occurrence
LEFT JOIN {{ variants }} USING (item_value)
