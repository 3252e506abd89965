{# The rows of a table, in types that the driver transfers exactly. A NUMERIC's NaN is missing. #}
{% from 'sources/remote/queries.sql' import encode_infinity %}
{% macro convert_value(column, value) -%}
{% if column.is_numeric -%}
trim_scale(nullif({{ value }}::numeric, 'NaN'))::text
{%- elif column.type_name in ('date', 'timestamp', 'timestamptz') -%}
{{ encode_infinity(value ~ '::' ~ column.type_name) }}
{%- else -%}
{{ value }}::{{ column.type_name if column.is_native else 'text' }}
{%- endif %}
{%- endmacro %}
SELECT
{% for column in columns %}
{% set name = column.name | identifier %}
{% if not column.is_array %}
    {{ convert_value(column, name) }}
{%- elif column.is_numeric or column.type_name in ('date', 'timestamp', 'timestamptz') %}
    CASE WHEN {{ name }} IS NOT NULL THEN ARRAY(SELECT {{ convert_value(column, 'element') }} FROM unnest({{ name }}) AS elements(element)) END
{%- else %}
    {{ convert_value(column, name) }}[]
{%- endif %} AS column_{{ loop.index }}{{ ',' if not loop.last }}
{% endfor %}
FROM {{ table }}
