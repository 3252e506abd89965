{% from 'macros/lists.sql' import is_list_literal %}
{% from 'macros/parsing.sql' import is_null_token %}

{% macro sample_texts(table, column_name, order_sql, sample_size) -%}
SELECT list(DISTINCT text)
FROM (SELECT {{ column_name }}::VARCHAR AS text FROM {{ table }} ORDER BY {{ order_sql }} ASC LIMIT {{ sample_size }})
WHERE NOT {{ is_null_token('text') }}
{%- endmacro %}

{% macro find_invalid_list(table, column_name) -%}
SELECT min(text)
FROM (SELECT {{ column_name }}::VARCHAR AS text FROM {{ table }})
WHERE NOT {{ is_list_literal('text') }}
HAVING count(*) > 0
{%- endmacro %}
