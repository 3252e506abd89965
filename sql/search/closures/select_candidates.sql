{# One row per itemset. `overflow_items` lists the overflow items that pass its Bloom filters and
   occur in its first and last transaction. #}
{% from 'macros/bits.sql' import bloom_filter_bit %}
SELECT
    itemset.*,
    CASE WHEN support_count = 1 THEN first.overflow_items ELSE [
        item_index FOR item_index IN first.overflow_items
        IF itemset.bloom_filter_0 & {{ bloom_filter_bit('item_index', 0) }} <> 0
            AND itemset.bloom_filter_1 & {{ bloom_filter_bit('item_index', 1) }} <> 0
            AND list_contains(last.overflow_items, item_index)
    ] END AS overflow_items
FROM (
    {{ itemsets | indent }}
) AS itemset
JOIN {{ masks }} AS first ON first.first_transaction = itemset.first_transaction
JOIN {{ masks }} AS last ON last.last_transaction = itemset.last_transaction
