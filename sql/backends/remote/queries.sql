{# The settings last for one transaction, so they also work through a connection pool. #}
{% macro configure_postgres_transaction(lock_timeout_seconds) -%}
SELECT
    set_config('standard_conforming_strings', 'on', true),
    set_config('synchronize_seqscans', 'off', true),
    set_config('lock_timeout', '{{ lock_timeout_seconds }}s', true)
{%- endmacro %}

{# A writer must see what was committed while it waited for a lock. #}
{% macro begin_postgres_transaction(is_writable) -%}
BEGIN ISOLATION LEVEL {{ 'READ COMMITTED' if is_writable else 'REPEATABLE READ READ ONLY' }}
{%- endmacro %}

{# One row per table or view: its schema, its name, and whether the name alone refers to it. #}
{% macro list_sqlite_tables() -%}
SELECT 'main', name, true FROM remote.sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name
{%- endmacro %}
