{# One row per frequent candidate, with the ids of its `subsets` among the `parents`. These are the subsets
   of its parent, each followed by its last item, and without a gap the parent itself. #}
SELECT node.* EXCLUDE (parent_support_count), subsets
FROM {{ retained }} AS node
JOIN (
    SELECT child.id, list(subset.id){{ ' || [max(child.parent)]' if not has_gap }} AS subsets
    FROM (
        SELECT node.id, node.parent, node.item_index, unnest(parent.subsets) AS subset_parent
        FROM {{ retained }} AS node
        JOIN {{ parents }} AS parent ON parent.id = node.parent
        WHERE node.support_count >= {{ min_count }}
    ) AS child
    JOIN {{ parents }} AS subset ON subset.parent = child.subset_parent AND subset.item_index = child.item_index
    GROUP BY child.id
) USING (id)
