{# One row per nonzero 64-bit word of an item's bitmap over the samples. #}
SELECT bitmap_index, sample_index >> 6 AS word_index, bit_or(1::UBIGINT << (sample_index & 63)::UBIGINT) AS bits
FROM {{ occurrences }}
JOIN {{ items }} USING (item_value)
JOIN {{ samples }} USING (tid)
GROUP BY ALL
