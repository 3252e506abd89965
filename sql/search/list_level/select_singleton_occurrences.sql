{# One row per node of level 1 and transaction that contains its item. #}
SELECT occurrence.tid AS projection_id, node.parent, node.id, node.bit
FROM {{ occurrences }} AS occurrence
JOIN {{ nodes }} AS node USING (item_value)
{% if requires_wide_node %}
WHERE occurrence.tid IN (SELECT tid FROM {{ occurrences }} JOIN {{ nodes }} USING (item_value) WHERE is_wide)
{% endif %}
