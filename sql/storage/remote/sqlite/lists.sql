{# Joins and unnests the items of a JSON array, which at `depth` 2 contains arrays. #}
{% macro join_items(list, depth, separator) -%}
{% if depth == 1 -%}
(SELECT coalesce(group_concat(elements.value, {{ separator | literal }}), '') FROM json_each({{ list }}) AS elements)
{%- else -%}
(SELECT coalesce(group_concat({{ join_items('patterns.value', 1, separator) }}, '; '), '') FROM json_each({{ list }}) AS patterns)
{%- endif %}
{%- endmacro %}

{% macro unnest_items(list, depth) -%}
json_each({{ list }}){{ ' AS patterns, json_each(patterns.value)' if depth > 1 }} AS elements
{%- endmacro %}

{% macro get_index(alias) -%}
{{ alias }}.key + 1
{%- endmacro %}
