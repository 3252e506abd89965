{# One row per distinct pair of positive and negated item indexes, which many rules may have. #}
SELECT row_number() OVER () AS id, *
FROM (
    SELECT item_indexes, negated_indexes, list(id) AS pattern_ids
    FROM (
        SELECT
            id,
            list_sort(coalesce(list(item_index) FILTER (NOT pattern_item.is_negated), []), 'ASC') AS item_indexes,
            list_sort(coalesce(list(item_index) FILTER (pattern_item.is_negated AND item_index IS NOT NULL), []), 'ASC') AS negated_indexes
        FROM (
            SELECT id, unnest(items) AS item_value, false AS is_negated FROM {{ patterns }}
            UNION ALL
            {# The NULL retains a pattern that has no item. #}
            SELECT id, unnest(negated || [NULL]), true FROM {{ patterns }}
        ) AS pattern_item
        LEFT JOIN {{ items }} USING (item_value)
        GROUP BY id
        HAVING bool_and(pattern_item.is_negated OR item_index IS NOT NULL)
    )
    GROUP BY item_indexes, negated_indexes
)
