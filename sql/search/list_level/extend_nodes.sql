{# One row per counted candidate, with its item indexes. Its parent is a node of `length` items. #}
{% from 'macros/items.sql' import insert_item_index %}
{% from 'macros/aggregates.sql' import aggregate_columns %}
{% from 'macros/negation.sql' import count_negated_items %}
SELECT
    counts.rowid AS id,
    {{ length + 1 }} AS length,
    counts.node AS parent,
    counts.sibling,
    sibling.sibling_index,
    sibling.item_index,
    counts.support_count{{ aggregate_columns(aggregates, 'counts.') }},
    node.support_count AS parent_support_count,
    sibling.support_count AS sibling_support_count,
    node.item_index AS parent_item_index,
{% if is_grouped %}
    node.group_size,
{% endif %}
{% for name in columns.parent if name != 'support_count' %}
    node.{{ name }} AS parent_{{ name }},
{% endfor %}
{% for name in columns.sibling %}
    sibling.{{ name }} AS sibling_{{ name }},
{% endfor %}
{% if negation and negation.max_negated %}
    {{ count_negated_items(negation) }} AS negated_count,
{% endif %}
    {{ insert_item_index('node', length, 'sibling.item_index') }}
FROM {{ counts }} AS counts
JOIN {{ nodes }} AS node ON node.id = counts.node
JOIN {{ nodes }} AS sibling ON sibling.id = counts.sibling
{% if negation and negation.max_negated %}
WHERE {{ count_negated_items(negation) }} <= {{ negation.max_negated }}
{% endif %}
