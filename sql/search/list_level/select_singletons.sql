{# One row per candidate of level 1, in the form of extend_nodes.sql. Its parent is the empty set
   of its group. #}
{% from 'macros/aggregates.sql' import merge_aggregates %}
SELECT
    *,
    1 AS length,
    {{ 'group_index' if is_grouped else 0 }} AS parent,
    item_index AS sibling,
    search_rank AS sibling_index,
    is_negated::INTEGER AS negated_count,
    {{ transaction_count }}::BIGINT AS parent_support_count,
    {{ transaction_count }}::BIGINT AS sibling_support_count,
{% for name in columns.parent if name != 'support_count' %}
    NULL::BIGINT AS parent_{{ name }},
{% endfor %}
{% for name in columns.sibling %}
    NULL::BIGINT AS sibling_{{ name }},
{% endfor %}
    item_index AS item_index_1
FROM {{ items }}
{% if aggregates %}
JOIN (
    SELECT item_value{{ merge_aggregates(aggregates) }}
    FROM {{ occurrences }}
    JOIN {{ aggregates.table }} USING (tid)
    GROUP BY item_value
) USING (item_value)
{% endif %}
{% if exclusion_flag %}
WHERE NOT {{ exclusion_flag }}
{% endif %}
