{# One row per transaction and pattern that it matches. Each word is split into 7 chunks of 9 bits,
   whose set bits come from a lookup table. #}
{% from 'macros/bits.sql' import WORD_BITS %}
WITH chunks AS (
    SELECT id, word, unnest([{% for i in range(7) %}bits & {{ 511 * 512 ** i }}{{ ', ' if not loop.last }}{% endfor %}]) AS chunk
    FROM (
        {{ words | indent(8) }}
    )
    WHERE bits <> 0
),
chunk_bits AS (
    SELECT chunk_value << shift AS chunk, 1::BIGINT << (bit + shift) AS bit_mask
    FROM range(512) AS chunk_values(chunk_value), range(9) AS bits(bit), range(0, {{ WORD_BITS }}, 9) AS shifts(shift)
    WHERE chunk_value & (1 << bit) <> 0
)
{# LEFT JOINs keep the matches, whose number the planner underestimates, on the probe side. #}
SELECT tid, unnest(pattern_ids) AS id
FROM (SELECT * FROM chunks WHERE chunk <> 0)
LEFT JOIN chunk_bits USING (chunk)
LEFT JOIN {{ baskets }} USING (word, bit_mask)
LEFT JOIN {{ patterns }} USING (id)
