{% macro select_terms() -%}
SELECT $1::VARCHAR[] AS classes, $2::VARCHAR[][] AS items, $3::VARCHAR[][] AS negated, $4::DOUBLE[] AS weights
{%- endmacro %}

{# Takes one list parameter per column. #}
{% macro unnest_conditions(column_types) -%}
SELECT {% for name, type in column_types.items() %}unnest(${{ loop.index }}::{{ type }}[]) AS {{ name | identifier }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro select_patterns(model, has_classes) -%}
SELECT items, negated, weight, {{ 'class' if has_classes else 'NULL' }} FROM {{ model }} ORDER BY id ASC
{%- endmacro %}

{% macro count_long_patterns(patterns) -%}
SELECT count(*) FROM {{ patterns }} WHERE length > 1
{%- endmacro %}

{% macro select_values(values) -%}
SELECT * FROM {{ values }} ORDER BY domain COLLATE C ASC, support_count DESC, item COLLATE C ASC
{%- endmacro %}
