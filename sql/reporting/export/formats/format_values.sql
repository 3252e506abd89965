{# A row is a row of `query`, with each value in a form that a file with `suffix` stores losslessly.
   Only `key_columns` and list elements must keep every digit of a double. #}
{% from 'reporting/export/macros/conversion.sql' import convert_value %}
{% from 'macros/text.sql' import join_items %}
{% macro format_csv_cell(value, type_id) -%}
{% if type_id in ('list', 'array', 'struct', 'map') -%}
{# JSON is lossless, and no spreadsheet parses it as a formula. #}
to_json({{ value }})::VARCHAR
{%- elif type_id in ('varchar', 'enum', 'blob') -%}
{# An apostrophe stops a spreadsheet from evaluating text as a formula. Text that is already escaped
   is escaped again, so that distinct values stay distinct. #}
CASE WHEN regexp_matches({{ value }}::VARCHAR, '(?s)^''*[=+@\t\r-].') AND TRY_CAST({{ value }}::VARCHAR AS DOUBLE) IS NULL THEN chr(39) || {{ value }}::VARCHAR ELSE {{ value }}::VARCHAR END
{%- else -%}
{{ value }}
{%- endif %}
{%- endmacro %}
{% macro format_xlsx_cell(value, type) -%}
{% if type.id in ('list', 'array') -%}
{{ join_items(value, 'lists' if type.children[0][1].id == 'list' else 'list') }}
{%- elif type.id in ('boolean', 'float', 'double', 'decimal') or type.id.endswith(('int', 'integer')) -%}
{{ value }}
{%- else -%}
{{ value }}::VARCHAR
{%- endif %}
{%- endmacro %}
SELECT
{% for name, type in column_types.items() %}
{% set column = 'source.' ~ name | identifier %}
{% set is_float = type.id in ('float', 'double') %}
{% set is_json = suffix == '.jsonl' or suffix == '.csv' and not is_float %}
{% set value = convert_value(column, type, 'json' if is_json else suffix[1:], name in overflow_columns) %}
{% if suffix == '.csv' %}
    {{ format_csv_cell(value, type.id) }} AS {{ (("'" if name[:1] in '=+-@\t\r' else '') ~ name) | identifier }}
{%- elif suffix == '.xlsx' %}
    {{ format_xlsx_cell(value, type) }} AS {{ name | identifier }}
{%- elif suffix == '.jsonl' and is_float and name not in key_columns %}
{# JSON has no infinity. #}
    CASE WHEN isfinite({{ column }}) THEN {{ column }} END AS {{ name | identifier }}
{%- else %}
    {{ value }} AS {{ name | identifier }}
{%- endif %}{{ ',' if not loop.last }}
{% endfor %}
FROM (
{# Not indented, as that would change string literals that contain a line break. #}
{{ query }}
) AS source
