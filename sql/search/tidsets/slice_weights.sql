{# One row per word and power of two, with the bits of the transactions whose weight contains it. A
   weighted count is then the sum over a few bit counts, whatever the weights are. #}
{% from 'macros/bits.sql' import WORD_BITS, expand_bits %}
SELECT word, bit AS slice_weight, bit_or(bit_mask) AS slice_bits
FROM {{ expand_bits('(SELECT word, bit_mask, weight FROM (%s) JOIN %s USING (tid))' % (baskets, weights), 'weight', WORD_BITS) }}
GROUP BY word, bit
