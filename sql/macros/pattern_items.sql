{# Expressions for the item lists of a result that has `columns`. #}
{% from 'macros/text.sql' import format_item_names %}
{% macro get_positive_items(columns) -%}
{{ 'antecedent || consequent' if 'antecedent' in columns else 'items' }}
{%- endmacro %}

{% macro get_negated_items(columns) -%}
{{ 'antecedent_negated || consequent_negated' if 'antecedent_negated' in columns else 'negated' if 'negated' in columns else '(' ~ get_positive_items(columns) ~ ')[:0]' }}
{%- endmacro %}

{# The item names of the antecedent, the consequent or, for 'items', the entire pattern. #}
{% macro format_pattern(column, columns) -%}
{% set negated_column = 'negated' if column == 'items' else column ~ '_negated' %}
{% if column == 'items' and 'antecedent' in columns -%}
{{ format_item_names('(' ~ get_positive_items(columns) ~ ')', '(' ~ get_negated_items(columns) ~ ')') }}
{%- else -%}
{{ format_item_names(column, negated_column if negated_column in columns else '[]') }}
{%- endif %}
{%- endmacro %}
