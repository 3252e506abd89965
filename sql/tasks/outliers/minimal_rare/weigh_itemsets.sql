{# A row is a minimal rare itemset with its weight. Weights are scaled to integers, whose sum does
   not depend on their order. The scale is divisible by all small counts. #}
SELECT
    row_number() OVER (ORDER BY scaled_weight DESC, items ASC) AS id,
    * EXCLUDE (id),
    items[:0] AS negated
FROM (
    SELECT *, round(720720e3 / (support_count * length))::BIGINT AS scaled_weight
    FROM (
        {{ itemsets | indent(8) }}
    )
)
