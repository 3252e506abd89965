{# The support count. One row per candidate, with the total weight of the sequences in which its item
   can follow its node. Equal bitmasks merge first. With a gap, the bitmasks are built from the
   events within reach. Without `candidates`, every item is one. #}
{% from 'macros/bits.sql' import WORD_BITS, expand_bits %}
{% from 'search/sequences/queries.sql' import join_successors %}
WITH bitmasks AS (
    SELECT node, word, mask, sum(weight)::BIGINT AS weight
{% if index.has_gap %}
    FROM (
        SELECT node, word, bit_or(bit) AS mask, max(weight) AS weight
        FROM {{ join_successors(projection, index.events) }}
{% if candidates %}
        JOIN {{ candidates }} AS candidate USING (node, word)
        WHERE candidate.mask & bit <> 0
{% endif %}
        GROUP BY node, word, sequence
    )
{% else %}
    FROM {{ projection }}
{% endif %}
    GROUP BY node, word, mask
{% if min_count <= 0 %}
    UNION ALL
    SELECT node, word, mask, 0 FROM {{ candidates }}
{% endif %}
)
SELECT node, word, bit, sum(weight)::BIGINT AS support_count
FROM {{ expand_bits('bitmasks', 'mask', WORD_BITS) }}
GROUP BY node, word, bit
HAVING support_count >= {{ min_count }}
