{# One row per node and distinct bitmask of its candidates, which `weight` transactions have.
   With `include_zero`, a row of weight 0 gives every candidate a count. #}
{% from 'macros/aggregates.sql' import aggregate_columns, merge_aggregates %}
SELECT root, itemset, mask, sum(weight)::BIGINT AS weight{{ merge_aggregates(aggregates) }}{{ ', bit_and(closure) AS closure' if with_closure }}
FROM (
    SELECT
        node.root,
        node.itemset,
        parent.mask & node.mask AS mask,
        parent.weight{{ aggregate_columns(aggregates, 'parent.') }}{{ ', parent.closure & ~node.closure AS closure' if with_closure }}
    {# A row with one bit has no later item. A node's last item is its lowest bit. #}
    FROM (SELECT * FROM {{ projection }} WHERE mask & (mask - 1) <> 0) AS parent
    JOIN (SELECT *, itemset & (itemset - 1) AS parent_itemset, itemset & -itemset AS bit FROM {{ candidates }} WHERE mask <> 0) AS node
        ON node.root = parent.root AND node.parent_itemset = parent.itemset AND parent.mask & node.bit <> 0
    WHERE parent.mask & node.mask <> 0
{% if include_zero %}
    UNION ALL
    SELECT root, itemset, mask, 0 FROM {{ candidates }} WHERE mask <> 0
{% endif %}
)
GROUP BY root, itemset, mask
