{# The support count. One row per candidate, with the total weight of the bitmasks of its parent
   `itemset` that have its `bit`. `common_mask` has the later bits that all of them have. #}
{% from 'macros/aggregates.sql' import merge_aggregates %}
{% from 'macros/bits.sql' import expand_bits %}
SELECT
    root,
    itemset,
    bit,
{% if with_closure %}
    bit_and(closure) AS closure,
{% endif %}
{% if with_common_mask %}
    bit_and(mask) & (bit - 1) AS common_mask,
{% endif %}
    sum(weight)::BIGINT AS support_count{{ merge_aggregates(aggregates) }}
FROM {{ expand_bits(projection, 'mask', bit_count) }}
GROUP BY root, itemset, bit
HAVING support_count >= {{ min_count }}
