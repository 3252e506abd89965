{# One row per pair that is a member, or is a node in a triple of which each pair has enough
   transactions to be the rest of the third item. Triples are joined at their rarest item. #}
WITH triangle_edges AS MATERIALIZED (
    SELECT DISTINCT unnest([first_edge.rowid, second_edge.rowid, third_edge.rowid]) AS edge_id
    FROM {{ edges }} AS first_edge
    JOIN {{ edges }} AS second_edge
        ON second_edge.rarer_index = first_edge.rarer_index
        AND second_edge.other_index <> first_edge.other_index
        AND first_edge.support_count >= second_edge.other_minimum
        AND second_edge.support_count >= first_edge.other_minimum
    {# LEFT fixes the join order, and the test of its count discards the rows with no match. #}
    LEFT JOIN {{ edges }} AS third_edge ON third_edge.rarer_index = first_edge.other_index AND third_edge.other_index = second_edge.other_index
    WHERE coalesce(third_edge.support_count, -1) >= first_edge.rarer_minimum
)
SELECT pair.* REPLACE (edge.item_index_1 IS NOT NULL AS is_node)
FROM {{ pairs }} AS pair
LEFT JOIN (
    SELECT least(rarer_index, other_index) AS item_index_1, greatest(rarer_index, other_index) AS item_index_2
    FROM {{ edges }}
    WHERE rowid IN (SELECT edge_id FROM triangle_edges)
) AS edge ON edge.item_index_1 = pair.item_index_1 AND edge.item_index_2 = pair.item_index_2
WHERE is_member OR edge.item_index_1 IS NOT NULL
