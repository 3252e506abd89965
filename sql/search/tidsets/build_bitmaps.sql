{# One row per item, with the indexes and the bits of its nonzero words. The planner assumes that
   unnest adds no rows, so in this form the bitmaps are the build side of a join. #}
SELECT item_index, list(word) AS words, list(bits) AS bits
FROM (
    SELECT item_index, word, bit_or(bit_mask) AS bits
    FROM (SELECT word, bit_mask, unnest(item_indexes) AS item_index FROM ({{ baskets | indent(8) }}))
    GROUP BY item_index, word
)
GROUP BY item_index
