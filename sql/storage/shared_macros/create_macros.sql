{# The macros that the results of a schema share, for SQL clients. None calls another, so each
   works under any search path. They are recognized by their definitions, which must not change. #}
{% import 'macros/measures.sql' as formulas %}
{% from 'macros/text.sql' import join_items, format_item_names %}
{% macro create_macro(name, parameters) -%}
CREATE {{ 'TEMP ' if result_name.is_temporary }}MACRO IF NOT EXISTS {{ result_name.with_table(prefix ~ name) }}({{ parameters }}) AS {{ caller() }};
{%- endmacro %}
{% call create_macro('is_subset', 'part, whole') %}list_has_all(whole, part){% endcall %}

{% call create_macro('is_proper_subset', 'part, whole') %}list_has_all(whole, part) AND NOT list_has_all(part, whole){% endcall %}

{% call create_macro('holds', 'basket, items, negated := []') %}list_has_all(basket, items) AND NOT list_has_any(basket, negated){% endcall %}

{% call create_macro('label', 'items, negated := []') %}{{ join_items(format_item_names('items', 'negated')) }}{% endcall %}

{% call create_macro('rule_label', 'antecedent, consequent, antecedent_negated := [], consequent_negated := []') %}{{ join_items(format_item_names('antecedent', 'antecedent_negated')) }} || ' → ' || {{ join_items(format_item_names('consequent', 'consequent_negated')) }}{% endcall %}

{% call create_macro('confidence', 'support_count, antecedent_count') %}{{ formulas.confidence() }}{% endcall %}

{% for name in measures %}
{% call create_macro(name, 'support_count, antecedent_count, consequent_count, n') %}{{ formulas[name]('n::HUGEINT') }}{% endcall %}

{% endfor %}
{% call create_macro('runs', '') %}TABLE {% include 'api/stored_results/runs.sql' %}{% endcall %}
