{# Evaluates a condition on the parsed values of a row. See tasks/scoring/conditions.py. #}
{% import 'tasks/scoring/macros/portable/dialect.sql' as sql %}
{% from 'tasks/scoring/macros/field_values.sql' import quote_value %}
{% from 'tasks/scoring/macros/portable/timestamps.sql' import extract_part %}

{% macro get_field_value(scorecard, field) -%}
{% set parsed = 'raremine_value_' ~ (scorecard.get_field_index(field) + 1) %}
{{ extract_part(parsed, field, scorecard.dialect) if field.calendar_part and scorecard.is_portable else parsed }}
{%- endmacro %}

{# Whether the scalar `value` satisfies `condition`. #}
{% macro compare_value(scorecard, condition, value) -%}
{% if condition.value is none -%}
{% set bounds = [(' >= ', condition.lower), (' < ', condition.upper)] | selectattr(1, 'finite') | list %}
{% for operator, bound in bounds %}{{ value }}{{ operator }}{{ bound | number }}{{ ' AND ' if not loop.last }}{% else %}{{ value }} IS NOT NULL{% endfor %}
{%- elif condition.boolean_text -%}
{{ value }} IN ({{ quote_value(condition, scorecard) }}, '{{ condition.boolean_text }}')
{%- else -%}
{{ value }} = {{ quote_value(condition, scorecard) }}
{%- endif %}
{%- endmacro %}

{% macro contains_element(list, element, dialect) -%}
{% if dialect == 'postgres' -%}
{{ element }} = ANY({{ list }})
{%- elif dialect == 'sqlite' -%}
{{ element }} IN (SELECT value FROM json_each({{ list }}))
{%- else -%}
array_contains({{ list }}, {{ element }})
{%- endif %}
{%- endmacro %}

{% macro evaluate_condition(scorecard, condition) -%}
{% set value, dialect = get_field_value(scorecard, condition.field), scorecard.dialect %}
{% if scorecard.schema.has_multiple_items -%}
{% set constant = quote_value(condition, scorecard) %}
{{ contains_element(value, sql.to_double(constant, dialect) if condition.field.kind == 'number' else constant, dialect) }}
{%- else -%}
{{ compare_value(scorecard, condition, value) }}
{%- endif %}
{%- endmacro %}
