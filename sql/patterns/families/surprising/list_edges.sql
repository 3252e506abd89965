{# One row per pair of items that can be a node, with the `min_rest_count_3` of its rarer and of its
   other item. A pair that is counted later, on bitmasks, gets the highest count that it can have. #}
SELECT
{% for name, operator in (('rarer', '<='), ('other', '>')) %}
{% set is_first = 'item_1.support_count %s item_2.support_count' % operator %}
    CASE WHEN {{ is_first }} THEN item_index_1 ELSE item_index_2 END AS {{ name }}_index,
    CASE WHEN {{ is_first }} THEN item_1.min_rest_count_3 ELSE item_2.min_rest_count_3 END AS {{ name }}_minimum,
{% endfor %}
    coalesce(pair.support_count, least(item_1.support_count, item_2.support_count)) AS support_count
FROM (
    SELECT item_index_1, item_index_2, support_count FROM {{ pairs }} WHERE is_node
    UNION ALL
    SELECT least(node.item_index, sibling.item_index), greatest(node.item_index, sibling.item_index), NULL
    FROM {{ items }} AS node
    JOIN {{ items }} AS sibling ON sibling.search_rank < node.search_rank{{ ' AND sibling.group_index = node.group_index' if is_grouped }}
    WHERE NOT node.is_terminal AND node.item_index NOT IN (SELECT parent_item_index FROM ({{ candidates_sql | indent(8) }}))
) AS pair
JOIN {{ items }} AS item_1 ON item_1.item_index = item_index_1
JOIN {{ items }} AS item_2 ON item_2.item_index = item_index_2
