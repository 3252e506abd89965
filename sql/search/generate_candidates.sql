{# The candidate join. One row per node, with the `mask` of the later siblings that extend it. #}
SELECT
    node.root,
    node.itemset | node.bit AS itemset,
    siblings.mask & (node.bit - 1){{ ' & ~node.closure' if with_closure }}{{ ' & ~node.perfect_mask' if with_perfect_mask }} AS mask,
{% for name in node_columns %}
    node.{{ name }},
{% endfor %}
    node.support_count
FROM {{ nodes }} AS node
JOIN {{ extensions }} AS siblings ON siblings.root = node.root AND siblings.itemset = node.itemset
WHERE node.is_extendable AND siblings.mask & (node.bit - 1) <> 0
{% if with_closure %}
    {# If the node has added an earlier item to the closure, that item's branch has the same closures. #}
    AND node.closure & ~(node.bit - 1) = node.bit
{% endif %}
