{# One row per itemset that contains no other. A minimal rare subset would be among the `itemsets` or
   the rare `pairs`, and could omit only unchecked items. #}
WITH subsets AS MATERIALIZED (
    SELECT
        itemset_id,
        list_filter(
            item_indexes,
            lambda index: coalesce(omitted_mask >> (list_position(unchecked_indexes, index) - 1) & 1, 0) = 0
        ) AS item_indexes
    FROM (
        SELECT rowid AS itemset_id, item_indexes, unchecked_indexes, unnest(range(1, 1::BIGINT << len(unchecked_indexes))) AS omitted_mask
        FROM {{ itemsets }}
        WHERE len(unchecked_indexes) > 0
    )
)
SELECT item_indexes, support_count{% for name in columns %}, {{ name }}{% endfor %}

FROM {{ itemsets }}
WHERE rowid NOT IN (
    SELECT itemset_id FROM subsets SEMI JOIN {{ itemsets }} USING (item_indexes)
{% if pairs %}
    UNION ALL
    SELECT itemset_id
    FROM {{ pairs }} AS pair
    JOIN subsets ON item_indexes[1] = pair.item_index_1 AND item_indexes[2] = pair.item_index_2 AND len(item_indexes) = 2
{% endif %}
)
