{# Joins and unnests items. A list of `depth` 1 is an array, and one of depth 2 is JSON. #}
{% macro join_items(list, depth, separator) -%}
{% if depth == 1 -%}
array_to_string({{ list }}::text[], {{ separator | literal }})
{%- else -%}
array_to_string(ARRAY(SELECT array_to_string(ARRAY(SELECT jsonb_array_elements_text(patterns.value)), {{ separator | literal }}) FROM jsonb_array_elements({{ list }}) AS patterns), '; ')
{%- endif %}
{%- endmacro %}

{% macro unnest_items(list, depth) -%}
{% if depth == 1 -%}
unnest({{ list }})
{%- else -%}
jsonb_array_elements({{ list }}) WITH ORDINALITY AS patterns(value, ordinal), jsonb_array_elements_text(patterns.value)
{%- endif %} WITH ORDINALITY AS elements(value, ordinal)
{%- endmacro %}

{% macro get_index(alias) -%}
{{ alias }}.ordinal
{%- endmacro %}
