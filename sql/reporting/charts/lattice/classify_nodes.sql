{# A row is a rank and the fields of its Diagram. For the state codes, see reporting/charts/lattice.py. #}
WITH mask_counts AS (
    SELECT rank, mask, coalesce(support_count, 0) AS count FROM {{ patterns }} LEFT JOIN {{ counts }} USING (id)
),
classified_nodes AS (
    SELECT
        node.rank,
        node_index,
        coalesce(any_value(itemset.count), {{ transaction_count }}) AS support_count,
        CASE
            WHEN support_count >= {{ min_frequent_count }} OR any_value(itemset.count) IS NULL THEN 0
            WHEN support_count = 0 THEN 4
            WHEN bool_or(subset.count < {{ min_frequent_count }}) THEN 1
            ELSE 2
        END AS state
    FROM (SELECT rank, node_index, mask, unnest(subset_masks || [0]) AS subset_mask FROM {{ nodes }}) AS node
    LEFT JOIN mask_counts AS itemset ON itemset.rank = node.rank AND itemset.mask = node.mask
    LEFT JOIN mask_counts AS subset ON subset.rank = node.rank AND subset.mask = node.subset_mask
    GROUP BY node.rank, node_index
)
SELECT rank, [CASE WHEN member.is_negated THEN 'not ' ELSE '' END || member.item_value::VARCHAR FOR member IN members], base_count, pattern_mask, counts, states
FROM (
    SELECT rank, list(support_count ORDER BY node_index ASC) AS counts, list(state ORDER BY node_index ASC) AS states
    FROM classified_nodes
    GROUP BY rank
)
JOIN {{ members }} USING (rank)
