{% macro select_changes(log, refresh_number) -%}
SELECT * FROM {{ log }} WHERE refresh = {{ refresh_number }}
{%- endmacro %}

{# A row is a change as one line of JSON, with its time in ISO 8601. #}
{% macro format_changes(table, changes) -%}
SELECT to_json(line)::VARCHAR
FROM (SELECT {{ table | literal }} AS result, * REPLACE (strftime(changed_at, '%Y-%m-%dT%H:%M:%S.%gZ') AS changed_at) FROM ({{ changes }})) AS line
{%- endmacro %}

{# READ_WRITE also applies on a read-only connection. A file gets the format that BI tools read. #}
{% macro attach_database(path, database) -%}
ATTACH {{ path | literal }} AS {{ database | identifier }} (READ_WRITE{{ ", STORAGE_VERSION 'v1.4.0'" if path != ':memory:' }})
{%- endmacro %}

{# Only for a database that we have attached. #}
{% macro detach_database(database) -%}
DETACH DATABASE IF EXISTS {{ database | identifier }}
{%- endmacro %}

{% macro select_by_id(table) -%}
SELECT * FROM {{ table }} ORDER BY id ASC
{%- endmacro %}
