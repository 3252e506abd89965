{% macro select_antecedents(generators_sql) -%}
SELECT * RENAME (item_indexes AS antecedent) FROM ({{ generators_sql }})
{%- endmacro %}

{# Each distinct consequent has the id of its first rule. #}
{% macro group_consequents(rules) -%}
SELECT min(id) AS id, consequent AS item_indexes, list(id) AS rule_ids FROM {{ rules }} GROUP BY consequent
{%- endmacro %}
