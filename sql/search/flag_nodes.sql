{# One row per classified candidate. A node that is not extendable serves only as a sibling. #}
SELECT
    *,
{% if not has_node_flag %}
    true AS is_node,
{% endif %}
    {{ 'length < %d' % max_length if max_length else 'true' }}
{% if prefix_position %}
        AND item_index IN (SELECT item_index FROM {{ items }} WHERE prefix_position = {{ prefix_position }})
{% endif %}
{% if terminal_flag %}
        AND item_index IN (SELECT item_index FROM {{ items }} WHERE NOT {{ terminal_flag }})
{% endif %}
{% if max_negated %}
        {# Such a node can gain only positive items, which must follow it in the search order. #}
        AND (negated_count < {{ max_negated }} OR item_index IN (
            SELECT item_index FROM {{ items }} WHERE search_rank > (SELECT min(search_rank) FROM {{ items }} WHERE NOT is_negated)
        ))
{% endif %}
        AS is_extendable
FROM (
    {{ candidates | indent }}
)
