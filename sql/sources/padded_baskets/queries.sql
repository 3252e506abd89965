{% macro format_cell(cell, column, is_integer) -%}
{% if is_integer and column.kind == 'double' -%}
CASE WHEN {{ cell }} <> trunc({{ cell }}) THEN error({{ ("Column '%s' has a fraction, but the first column has integers. Convert them to one type." % column.name) | literal }}) ELSE {{ cell }}::BIGINT END
{%- else -%}
{{ cell }}{{ '::VARCHAR' if column.is_text }}
{%- endif %}
{%- endmacro %}

{# A subquery with `other_columns`, and then a list of the cells of `columns`. pandas stores padded
   integers as DOUBLE, so those are integers again if the first column, which has no padding, is. #}
{% macro combine_columns(source, columns, name, other_columns) -%}
{% set is_integer = columns[0].kind == 'bigint' %}
(SELECT {% for column in other_columns %}{{ column.name | identifier }}, {% endfor %}[{% for column in columns %}{{ format_cell(column.name | identifier, column, is_integer) }}{{ ', ' if not loop.last }}{% endfor %}] AS {{ name | identifier }} FROM {{ source }})
{%- endmacro %}

{% macro count_values(source, columns) -%}
SELECT {% for column in columns %}count({{ column.name | identifier }}){{ ', ' if not loop.last }}{% endfor %} FROM {{ source }}
{%- endmacro %}
