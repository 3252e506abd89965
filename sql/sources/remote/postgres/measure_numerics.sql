{# One row, with each column's greatest number of digits before and after the decimal point. An
   infinite value has more digits than any DECIMAL. #}
{% macro aggregate_values(column, function) -%}
{% if column.is_array -%}
max((SELECT max({{ function('element') }}) FROM unnest({{ column.name | identifier }}) AS elements(element)))
{%- else -%}
max({{ function(column.name | identifier) }})
{%- endif %}
{%- endmacro %}
{% macro get_magnitude(value) %}abs(nullif({{ value }}::numeric, 'NaN')){% endmacro %}
{% macro get_scale(value) %}min_scale({{ value }}::numeric){% endmacro %}
SELECT
{% for column in columns %}
    length(trunc(least(coalesce({{ aggregate_values(column, get_magnitude) }}, 0), 1e100))::text),
    coalesce({{ aggregate_values(column, get_scale) }}, 0){{ ',' if not loop.last }}
{% endfor %}
FROM {{ table }}
