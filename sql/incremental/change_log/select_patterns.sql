{# One row per changed pattern whose support count in the other result must be computed. #}
{% from 'macros/groups.sql' import rename_group_columns %}
{% from 'macros/pattern_items.sql' import get_positive_items, get_negated_items %}
SELECT id, {{ get_positive_items(item_columns) }} AS items, {{ get_negated_items(item_columns) }} AS negated{{ rename_group_columns(group_columns) }}
FROM {{ changes }}
{% if only_removed %}
WHERE change = 'removed'
{% endif %}
