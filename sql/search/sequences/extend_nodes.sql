{# One row per counted candidate, with its items and the support count of its parent. #}
SELECT
    row_number() OVER () AS id,
    node.id AS parent,
    item.item_index,
    item.word,
    item.bit,
    list_append(node.item_indexes, item.item_index) AS item_indexes,
    counts.support_count,
    node.support_count AS parent_support_count
FROM {{ counts }} AS counts
JOIN {{ nodes }} AS node ON node.id = counts.node
JOIN {{ items }} AS item ON item.word = counts.word AND item.bit = counts.bit
{% if row_limit %}
LIMIT {{ row_limit }}
{% endif %}
