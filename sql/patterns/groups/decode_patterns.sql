{# One row per pattern, with the values of its group, that group's `n`, and the source's items. #}
{% from 'macros/groups.sql' import get_group_index %}
{% set group_index = get_group_index(grouped_items, item_columns) %}
SELECT
    id,
{% for name in grouped_items.groups.names %}
    group_{{ loop.index }}_at[{{ group_index }}] AS {{ name | identifier }},
{% endfor %}
    group_size_at[{{ group_index }}] AS n,
{% for name in item_columns %}
    list_select(source_value_at, list_transform(pattern.{{ name }}, lambda value: value % {{ grouped_items.radix }})) AS {{ name }},
{% endfor %}
    pattern.* EXCLUDE (id, {{ item_columns | join(', ') }})
FROM (
    {{ patterns_sql | indent }}
) AS pattern, {{ grouped_items.lookup }}
