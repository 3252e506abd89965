{# The candidate join. One row per node and word, with the `mask` of the items that extend its first
   subset. With a gap, that is the node without its first item, as in GSP. #}
SELECT node.id AS node, node.subsets, subset.word, subset.mask
FROM {{ nodes }} AS node
JOIN {{ extensions }} AS subset ON subset.parent = node.subsets[1]
