{% macro create_schema(name) -%}
CREATE SCHEMA IF NOT EXISTS {{ name.database | identifier }}.{{ name.schema | identifier }}
{%- endmacro %}

{# FORCE waits for the transactions of other threads, which may be listing the catalog. #}
{% macro checkpoint_database(database) -%}
FORCE CHECKPOINT {{ database | identifier }}
{%- endmacro %}

{# This package never creates either kind of object. #}
{% macro list_sequences_and_indexes() -%}
SELECT 'sequence', sequence_name FROM duckdb_sequences()
UNION ALL
SELECT 'index', index_name FROM duckdb_indexes()
{%- endmacro %}

{# Never for the caller's connection. #}
{% macro configure_export() -%}
SET enable_progress_bar = false;
SET TimeZone = 'UTC'
{%- endmacro %}
