{# One row per node and subset of its perfect extensions, which has the node's count. #}
{% set other_columns = (['support_count'] + columns) | join(', ') %}
SELECT root, itemset, bit, {{ other_columns }} FROM {{ nodes }} WHERE perfect_mask = 0
UNION ALL
SELECT root, itemset | submask, bit, {{ other_columns }}
FROM (SELECT * FROM {{ nodes }} WHERE perfect_mask <> 0)
LEFT JOIN (
    SELECT
        perfect_mask,
        unnest(list_reduce(
            [[1::BIGINT << i] FOR i IN range({{ bit_count }}) IF perfect_mask >> i & 1 = 1],
            lambda submasks, added: submasks || [submask | added[1] FOR submask IN submasks],
            [0::BIGINT]
        )) AS submask
    FROM (SELECT DISTINCT perfect_mask FROM {{ nodes }} WHERE perfect_mask <> 0)
) USING (perfect_mask)
