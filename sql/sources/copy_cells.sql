{# One row per transaction, with a list of its cells, cast to text unless they `are_flags`. Planning
   time is superlinear in the number of expressions, so no later step has one per column.
   A plain cast converts a TIMESTAMPTZ to the connection's zone in half the time.

   If `is_merged`, equal rows are one row with their number of `copies`. They are grouped before the
   cast if equal values of the type have equal texts. 0 and -0 differ only in their sign. #}
{% from 'macros/attributes.sql' import select_attributes %}
{% from 'macros/labels.sql' import label_text %}
{% from 'macros/time_zones.sql' import localize_cell %}
{% macro format_cell(column) -%}
{{ column.name | identifier if column.is_timestamptz and column.time_zone == source.connection_time_zone else localize_cell(column) }}{{ '::VARCHAR' if column.kind != 'varchar' and not are_flags }}{{ ' COLLATE C' if column.is_text and not source.is_file }}
{%- endmacro %}
{% if is_merged %}
SELECT [{% for column in columns %}cell_{{ loop.index }}{{ '::VARCHAR COLLATE C' if not are_flags }}{{ ', ' if not loop.last }}{% endfor %}] AS cells, copies{% for _ in attributes.groups %}, group_{{ loop.index }}{% endfor %}

FROM (
    SELECT
{% for column in columns %}
{% set is_typed = column.is_number or column.kind in ('boolean', 'date', 'timestamp') or column.kind == 'enum' and not column.time_zone %}
        {{ column.name | identifier if is_typed else format_cell(column) }} AS cell_{{ loop.index }},
{% if column.kind in ('float', 'double') %}
        signbit({{ column.name | identifier }}) AS sign_{{ loop.index }},
{% endif %}
{% endfor %}
        count(*) AS copies{{ select_attributes(attributes) }}
    FROM {{ source }}
    GROUP BY ALL
)
{% else %}
SELECT [{% for column in columns %}{{ format_cell(column) }}{{ ', ' if not loop.last }}{% endfor %}] AS cells{{ ', ' ~ label_text(label) ~ ' AS class' if label }}{{ select_attributes(attributes) if attributes is defined }}
FROM {{ source }}
{% endif %}
