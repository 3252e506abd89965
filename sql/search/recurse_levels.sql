{# Repeats the `steps` of a level until no node remains, or until a level is too large. One row per
   row of each level's output tables, and of the tables of an unfinished level.

   `tables` maps each table to its columns and their slots, and `kind` is the index of a row's table.
   A level reads the `inputs`, and the previous level's `outputs` of the same names. #}
{% from 'search/queries.sql' import select_table %}
{% set kinds = tables | list %}
{% macro union_tables(sources) -%}
{% for table, source in sources.items() %}
SELECT {{ kinds.index(table) }}::TINYINT AS kind{% for name, slot in tables[table].items() %}, {{ name }} AS {{ slot }}{% endfor %} FROM {{ source }}
{{ 'UNION ALL BY NAME' if not loop.last }}
{% endfor %}
{%- endmacro %}
WITH RECURSIVE level AS (
    SELECT kind, true AS is_active, {{ slots | join(', ') }}
    FROM (
        {{ union_tables(inputs) | trim | indent(8) }}
    )
    UNION ALL
    (
        WITH
{% for table in inputs %}
        {{ table }} AS NOT MATERIALIZED ({{ select_table('level', kinds.index(table), tables[table]) }} AND is_active),
{% endfor %}
{% for name, query, is_materialized in steps %}
        {{ name }} AS {{ 'NOT ' if not is_materialized }}MATERIALIZED (
            {{ query | indent(12) }}
        ){{ ',' if not loop.last }}
{% endfor %}
        SELECT kind, is_active, {{ slots | join(', ') }}
        FROM (
            {{ union_tables(outputs) | trim | indent(12) }}
        ), (
            SELECT count(*) <= {{ recursion.max_node_count }}{{ ' AND ' ~ recursion.condition_sql if recursion.condition_sql }}
                AND (SELECT count(*) FROM {{ outputs.projection }}) <= {{ recursion.max_projection_row_count }} AS is_active
            FROM {{ outputs.nodes }}
        )
    )
)
SELECT * FROM level WHERE kind >= {{ inputs | length }} OR NOT is_active
