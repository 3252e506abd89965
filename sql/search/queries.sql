{% from 'macros/groups.sql' import format_count %}
{% from 'macros/items.sql' import add_row_ids %}

{% macro select_no_occurrences(item_counts) -%}
SELECT 0 AS tid, item_value FROM {{ item_counts }} WHERE false
{%- endmacro %}

{% macro filter_rows(source, condition) -%}
SELECT * FROM {{ source }} WHERE {{ condition }}
{%- endmacro %}

{% macro filter_by_count(candidates, min_count) -%}
SELECT * FROM ({{ candidates }}) WHERE support_count >= {{ format_count(min_count) }}
{%- endmacro %}

{# The `columns` of all `sources`. #}
{% macro union_rows(sources, columns) -%}
{% for source in sources %}SELECT {{ columns | join(', ') }} FROM {{ source }}{{ '\nUNION ALL\n' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro flag_extended_nodes(candidates, nodes, key_columns) -%}
SELECT {{ key_columns | join(', ') }}, support_count, false AS was_extended FROM {{ candidates }}
UNION ALL
SELECT {{ key_columns | join(', ') }}, support_count, true FROM {{ nodes }}
{%- endmacro %}

{% macro get_max_bit_count(projection, min_count) -%}
SELECT coalesce(max(bit_count(mask)), 0) FROM {{ projection }} WHERE weight >= {{ min_count }}
{%- endmacro %}

{% macro complete_lists(lists, lookup) -%}
SELECT lists.*, len(item_indexes)::INTEGER AS length, list_select(item_values, item_indexes) AS items FROM {{ add_row_ids(lists, 0) }} AS lists, {{ lookup }}
{%- endmacro %}

{# The rows of one table in the output of recurse_levels.sql. #}
{% macro select_table(source, kind, slots) -%}
SELECT {% for name, slot in slots.items() %}{{ slot }} AS {{ name }}{{ ', ' if not loop.last }}{% endfor %} FROM {{ source }} WHERE kind = {{ kind }}
{%- endmacro %}
