{% macro format_enum_type(labels) -%}
ENUM({{ labels | map('literal') | join(', ') }})
{%- endmacro %}

{% macro format_decimal_type(column) -%}
DECIMAL({{ column.precision }}, {{ column.scale }})
{%- endmacro %}

{# `columns` maps each name to its conversion. #}
{% macro select_no_rows(columns) -%}
SELECT {% for name, column in columns.items() %}NULL::{{ column.type_sql }}{{ '[]' if column.is_list }} AS {{ name | identifier }}{{ ', ' if not loop.last }}{% endfor %} WHERE false
{%- endmacro %}

{# The driver overflows on an infinite date or timestamp, which is therefore transferred as a finite
   one. Both databases must get the same instant from these texts. #}
{% macro encode_infinity(value) -%}
CASE {{ value }} WHEN 'infinity' THEN '200000-01-01 00:00:00+00' WHEN '-infinity' THEN '4713-01-01 00:00:00+00 BC' ELSE {{ value }} END
{%- endmacro %}

{% macro decode_infinity(value, type_sql) -%}
CASE {{ value }} WHEN '200000-01-01 00:00:00+00'::{{ type_sql }} THEN 'infinity' WHEN '4713-01-01 (BC) 00:00:00+00'::{{ type_sql }} THEN '-infinity' ELSE {{ value }} END
{%- endmacro %}
