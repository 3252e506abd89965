{% macro read_parquet(path) -%}
SELECT * FROM read_parquet({{ path | file }}, hive_partitioning = false)
{%- endmacro %}

{# Fails if a cell of `source` can't be read. #}
{% macro scan_all_cells(source) -%}
SELECT count(COLUMNS(*)) FROM {{ source }}
{%- endmacro %}
