{# The projection of each root. One row per distinct bitmask, which `weight` transactions have. #}
{% from 'macros/aggregates.sql' import count_transactions, merge_aggregates %}
{% from 'macros/bits.sql' import encode_root %}
{% from 'macros/negation.sql' import is_negated %}
{% set merged %}
SELECT
    {{ encode_root('parent', length - 1) }} AS root,
    0::BIGINT AS itemset,
    mask,
    {{ count_transactions(aggregates) }} AS weight{{ merge_aggregates(aggregates) }}{{ ', mask AS closure' if with_closure }}
FROM {{ transactions }} AS source_row
{# A single item supports no candidate. #}
WHERE {{ 'mask' if negation or with_closure else 'mask & (mask - 1)' }} <> 0
GROUP BY parent, mask
{%- endset %}
{% if not negation %}
{{ merged }}
{% else %}
{# A bit so far says that the positive item occurs. The root's other transactions have none of them. #}
WITH merged AS MATERIALIZED (
    {{ merged | indent }}
),
roots AS MATERIALIZED (
    SELECT root, max(parent_support_count) AS support_count, bit_or(CASE WHEN {{ is_negated('item_index', negation) }} THEN bit ELSE 0 END) AS negated_mask
    FROM {{ nodes }}
    GROUP BY root
    HAVING bool_or(is_extendable AND bit > 1)
)
SELECT root, itemset, xor(mask, negated_mask) AS mask, weight
FROM merged
JOIN roots USING (root)
UNION ALL
SELECT root, 0, negated_mask, (support_count - coalesce(total_weight, 0))::BIGINT
FROM roots
LEFT JOIN (SELECT root, sum(weight) AS total_weight FROM merged GROUP BY root) USING (root)
{% endif %}
