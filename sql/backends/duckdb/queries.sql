{# One row per attached database. The path of any other type of database may contain a password. #}
{% macro list_database_paths() -%}
SELECT database_name, CASE WHEN type = 'duckdb' THEN path END FROM duckdb_databases()
{%- endmacro %}

{# The maximum key width of a perfect hash aggregate in bits, and whether settings are locked. #}
{% macro get_perfect_hash_threshold() -%}
SELECT current_setting('perfect_ht_threshold'), current_setting('lock_configuration')
{%- endmacro %}

{% macro set_perfect_hash_threshold(bit_count) -%}
SET SESSION perfect_ht_threshold = {{ bit_count }}
{%- endmacro %}

{% macro reset_perfect_hash_threshold() -%}
RESET SESSION perfect_ht_threshold
{%- endmacro %}
