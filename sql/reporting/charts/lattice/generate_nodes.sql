{# A row is a node, with its subsets that are one item shorter. Diagrams are included in rank order
   while their estimated itemset count is within `max_itemset_count`. #}
SELECT *, [mask - (1 << i) FOR i IN range(member_count) IF mask & (1 << i) <> 0] AS subset_masks
FROM (
    SELECT rank, member_count, generate_subscripts(masks, 1) AS node_index, unnest(masks) AS mask
    FROM (
        SELECT rank, member_count, masks
        FROM {{ members }}
        JOIN (
            VALUES {% for member_count, base_count, masks in layouts %}({{ member_count }}, {{ base_count }}, {{ masks }}), {% endfor %}(0, 0, []::BIGINT[])
        ) AS layout(member_count, base_count, masks) USING (member_count, base_count)
        QUALIFY sum(len(masks) * CASE WHEN base_count > 4 THEN base_count / 2 ELSE 2 END) OVER (ORDER BY rank ASC) <= {{ max_itemset_count }}
            OR rank = min(rank) OVER ()
    )
)
