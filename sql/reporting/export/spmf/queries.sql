{% from 'reporting/export/macros/conversion.sql' import convert_value %}

{# A row is a pattern, with items whose text does not depend on the connection's settings. #}
{% macro convert_items(query, item_columns, column_types) -%}
SELECT * REPLACE ({% for name in item_columns %}{{ convert_value(name, column_types[name], 'txt') }} AS {{ name }}{{ ', ' if not loop.last }}{% endfor %})
FROM ({{ query }})
{%- endmacro %}

{# A row is a distinct item, with its number from 1. #}
{% macro number_items(query, item_columns) -%}
SELECT item, row_number() OVER (ORDER BY item ASC) AS item_number
FROM (SELECT DISTINCT unnest({{ item_columns | join(' || ') }}) AS item FROM ({{ query }}))
{%- endmacro %}

{# The one row has whether any item conflicts with SPMF's syntax, and an item with a line break or NULL. #}
{% macro find_special_items(items, is_sequential) -%}
SELECT
    bool_or(regexp_matches(item::VARCHAR, '\s|^[#@%]|^==>${{ '|^-[12]$' if is_sequential }}')),
    min(item::VARCHAR) FILTER (regexp_matches(item::VARCHAR, '[\r\n]'))
FROM {{ items }}
{%- endmacro %}
