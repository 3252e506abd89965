{# One row per pattern whose group has transactions. An item that its group lacks becomes 0. Group
   values are compared as text, since new data may have another type, such as 2.0 for 2. #}
{% from 'macros/keys.sql' import fold_key %}
{% macro format_key(value, column) -%}
{% set text = value ~ '::VARCHAR' %}
({% if column.is_number %}regexp_replace({{ text }}, '\.0+$', ''){% else %}{{ fold_key(text) if groups.is_folded else text }}{% endif %} COLLATE C)
{%- endmacro %}
WITH grouped_patterns AS MATERIALIZED (
    SELECT pattern.*, group_index
    FROM {{ patterns }} AS pattern
    JOIN {{ groups.table }} AS groups
{% for column in groups.columns %}
        {{ 'ON' if loop.first else 'AND' }} {{ format_key('pattern.group_%d' % loop.index, column) }} IS NOT DISTINCT FROM {{ format_key('groups.group_%d' % loop.index, column) }}
{% endfor %}
)
SELECT pattern.* REPLACE (coalesce(encoded.items, []) AS items, coalesce(encoded.negated, []) AS negated)
FROM grouped_patterns AS pattern
JOIN (
    SELECT
        id,
        group_index,
        list(coalesce(item_value, 0)) FILTER (NOT pattern_item.is_negated) AS items,
        list(coalesce(item_value, 0)) FILTER (pattern_item.is_negated) AS negated
    FROM (
        SELECT id, group_index, unnest(items) AS source_value, false AS is_negated FROM grouped_patterns
        UNION ALL
        SELECT id, group_index, unnest(negated), true FROM grouped_patterns
    ) AS pattern_item
    LEFT JOIN {{ items }} USING (group_index, source_value)
    GROUP BY id, group_index
) AS encoded USING (id, group_index)
