{% macro is_interval(text) -%}
SELECT TRY_CAST({{ text | literal }} AS INTERVAL) > INTERVAL 0 SECONDS AND TRY_CAST({{ text | literal }} AS DOUBLE) IS NULL
{%- endmacro %}

{# NULL if the column has no text. #}
{% macro has_only_numbers(source, column_name) -%}
SELECT bool_and(TRY_CAST({{ column_name | identifier }}::VARCHAR AS DOUBLE) IS NOT NULL)
FROM {{ source }}
WHERE trim({{ column_name | identifier }}::VARCHAR) <> ''
{%- endmacro %}
