{# DuckDB assumes that unnest adds no rows, and would build the hash table of a join on its output.
   Passing the other side, a small `query`, through one list makes that the build side. #}
{% macro make_build_side(query) -%}
(SELECT unnest(list(build_row), recursive := true) FROM ({{ query }}) AS build_row)
{%- endmacro %}
