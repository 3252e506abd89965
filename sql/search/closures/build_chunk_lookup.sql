{# One row, with a list of item indexes for each of the 512 values of each 9-bit chunk of a mask. With
   groups, they are indexes into the list of a group's items. #}
SELECT list(item_indexes ORDER BY entry ASC) AS chunks
FROM (
    SELECT entry, list_sort(coalesce(list(item_index) FILTER (item_index IS NOT NULL), []), 'ASC') AS item_indexes
    FROM range({{ 7 * word_count * 512 }}) AS entries(entry)
    LEFT JOIN {{ '(SELECT DISTINCT bit, bit + 1 AS item_index FROM %s)' % item_bits if is_grouped else item_bits }} ON bit // 9 = entry // 512 AND entry >> (bit % 9) & 1 = 1
    GROUP BY entry
)
