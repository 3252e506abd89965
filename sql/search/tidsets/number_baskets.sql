{# One row per basket, with its word and bit in the bitmaps. Baskets with the same rarest items are
   adjacent, so that a bitmap has few nonzero words. #}
{% from 'macros/bits.sql' import WORD_BITS, bit_mask %}
SELECT (basket_index // {{ WORD_BITS }})::INTEGER AS word, {{ bit_mask('basket_index') }} AS bit_mask, * EXCLUDE (basket_index)
FROM (
    SELECT * EXCLUDE (sort_key), row_number() OVER (ORDER BY sort_key ASC) - 1 AS basket_index
    FROM (SELECT basket.*, list_sort(list_select(search_rank_at, item_indexes), 'DESC') AS sort_key FROM ({{ lists }}) AS basket, {{ rank_lookup }})
)
