{# One row per itemset. `overflow_items` retains only the items that all its transactions contain. #}
SELECT * EXCLUDE (rejected_indexes) REPLACE (
    CASE WHEN rejected_indexes IS NULL THEN overflow_items ELSE list_filter(overflow_items, lambda item_index: NOT list_contains(rejected_indexes, item_index)) END AS overflow_items
)
FROM {{ itemsets }}
LEFT JOIN {{ rejected_items }} USING (id)
