{# One row per itemset of a stored result, with its sorted item indexes. #}
SELECT id, list_sort(list(item_index), 'ASC') AS item_indexes, itemset.support_count
FROM (
    SELECT id, support_count, unnest(items) AS item_value, false AS is_negated FROM {{ result }}
{% if has_negation %}
    UNION ALL
    SELECT id, support_count, unnest(negated), true FROM {{ result }}
{% endif %}
) AS itemset
JOIN {{ items }} USING (item_value, is_negated)
GROUP BY id, itemset.support_count
