{% macro create_staging(table) -%}
CREATE TABLE {{ table.name | identifier }} ({{ table.column_names | map('identifier') | join(', ') }})
{%- endmacro %}

{% macro drop_object(object) -%}
DROP {{ object.kind }} remote.{{ object.name | identifier }}
{%- endmacro %}

{% macro copy_rows(table) -%}
INSERT INTO remote.{{ table.name | identifier }} SELECT * FROM staging.{{ table.name | identifier }}
{%- endmacro %}
