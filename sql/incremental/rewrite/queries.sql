{% macro list_column_defaults(name) -%}
SELECT column_name, coalesce(column_default, 'NULL')
FROM duckdb_columns()
WHERE (database_name, schema_name, table_name) = ({{ name.database | literal }}, {{ name.schema | literal }}, {{ name.table | literal }})
{%- endmacro %}

{% macro get_last_id(table, last_id) -%}
SELECT greatest(max(id), {{ last_id }}) FROM {{ table }}
{%- endmacro %}
