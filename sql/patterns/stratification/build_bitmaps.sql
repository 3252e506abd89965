{# One row per item of the `sides`, in the form of search/tidsets/build_bitmaps.sql. A negated item has
   the complement of its positive item's bitmap within its group. #}
{% set group = ', group_index' if is_grouped else '' %}
WITH side_items AS MATERIALIZED (
    SELECT item_index, item_value, is_negated{{ group }} FROM {{ items }} WHERE item_index IN (SELECT unnest(item_indexes) FROM {{ sides }})
),
positive_words AS MATERIALIZED (
    SELECT item_index, is_negated, word, bit_or(bit_mask) AS bits
    FROM {{ occurrences }}
    JOIN side_items USING (item_value)
    JOIN {{ transaction_bits }} USING (tid)
    GROUP BY item_index, is_negated, word
)
SELECT item_index, list(word) AS words, list(bits) AS bits
FROM (
    SELECT item_index, word, bits FROM positive_words WHERE NOT is_negated
    UNION ALL
    SELECT item_index, word, all_bits & ~coalesce(bits, 0)
    FROM (SELECT item_index{{ group }} FROM side_items WHERE is_negated)
    JOIN (SELECT word{{ group }}, bit_or(bit_mask) AS all_bits FROM {{ transaction_bits }} GROUP BY ALL) {{ 'USING (group_index)' if is_grouped else 'ON true' }}
    LEFT JOIN positive_words USING (item_index, word)
)
WHERE bits <> 0
GROUP BY item_index
