{# All items of a row in the ItemColumn `column`, as one list. #}
{% macro concatenate_items(column) -%}
{{ 'flatten(%s)' % column.name if column.is_nested else column.name }}{{ ' || ' ~ column.negated_name if column.negated_name }}
{%- endmacro %}

{% macro list_names(items) -%}
SELECT coalesce(list(name ORDER BY code ASC), []) FROM {{ items }}
{%- endmacro %}

{% macro select_numbers(rows, name) -%}
SELECT coalesce(result_row.{{ name | identifier }}::DOUBLE, 'nan'::DOUBLE) FROM {{ rows }} AS result_row ORDER BY raremine_rank ASC
{%- endmacro %}

{% macro select_value_codes(rows, name, values) -%}
SELECT entry.code
FROM {{ rows }} AS result_row
JOIN {{ values }} AS entry ON entry.name COLLATE C IS NOT DISTINCT FROM result_row.{{ name | identifier }}::VARCHAR COLLATE C
ORDER BY raremine_rank ASC
{%- endmacro %}

{% macro select_lengths(rows, column) -%}
SELECT len({{ concatenate_items(column) }}) FROM {{ rows }} ORDER BY raremine_rank ASC
{%- endmacro %}

{% macro select_pattern_counts(rows, column) -%}
SELECT len({{ column.name }}) FROM {{ rows }} ORDER BY raremine_rank ASC
{%- endmacro %}

{% macro select_pattern_lengths(rows, column) -%}
SELECT len(pattern)
FROM (SELECT raremine_rank, unnest({{ column.name }}) AS pattern, generate_subscripts({{ column.name }}, 1) AS pattern_index FROM {{ rows }})
ORDER BY raremine_rank ASC, pattern_index ASC
{%- endmacro %}
