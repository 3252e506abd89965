{# One row per itemset with `support_count > 2`. `closure_candidates` lists the overflow items to
   verify against its tidset bitmap. #}
SELECT id, item_indexes, list_filter(overflow_items, lambda item_index: NOT list_contains(item_indexes, item_index)) AS closure_candidates
FROM {{ itemsets }}
WHERE support_count > 2 AND len(closure_candidates) > 0
