{# One row per itemset and split, with the counts of its item and of its rest. A rest that is not in
   `counted_sql` has `uncounted_indexes` instead. The two splits of a pair are equivalent. #}
{% from 'macros/groups.sql' import select_n %}
{% from 'patterns/surprise/queries.sql' import rest_indexes %}
SELECT
    split.id,
    split.support_count,
    item.support_count AS item_count,
    rest.support_count AS rest_count,
    CASE WHEN rest.support_count IS NULL THEN rest_indexes END AS uncounted_indexes{{ select_n(n, 'item.') }}
FROM (
    SELECT id, support_count, item_index, {{ rest_indexes }} AS rest_indexes
    FROM (SELECT *, unnest(item_indexes) AS item_index FROM {{ itemsets }} WHERE length > 2)
) AS split
JOIN {{ items }} AS item ON item.item_index = split.item_index
LEFT JOIN (
    SELECT * FROM ({{ counted_sql | indent }}) WHERE support_count >= {{ min_rest_count }}
) AS rest ON rest.item_indexes = rest_indexes
UNION ALL
SELECT pair.id, pair.support_count, item.support_count, rest.support_count, NULL{{ select_n(n, 'item.') }}
FROM {{ itemsets }} AS pair
JOIN {{ items }} AS item ON item.item_index = pair.item_indexes[1]
JOIN {{ items }} AS rest ON rest.item_index = pair.item_indexes[2]
WHERE pair.length = 2
