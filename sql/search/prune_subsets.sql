{# The subset prune. One row per node, whose `mask` retains the items that also extend each of its
   subsets in the same root. A subset is missing only if look-ahead has shown that all of them do. #}
{% from 'macros/bits.sql' import expand_bits %}
SELECT
    node.root,
    node.itemset,
{% if requires_generators %}
    CASE WHEN max(node.support_count) >= min(subset.support_count) THEN 0 ELSE bit_and(node.mask & subset.mask) END AS mask,
{% else %}
    bit_and(node.mask & subset.mask) AS mask,
{% endif %}
{% for name in node_columns %}
    any_value(node.{{ name }}) AS {{ name }},
{% endfor %}
    max(node.support_count) AS support_count
FROM {{ expand_bits(candidates, 'itemset', bit_count) }} AS node
JOIN {{ extensions }} AS subset ON subset.root = node.root AND subset.itemset = xor(node.itemset, node.bit)
GROUP BY node.root, node.itemset
