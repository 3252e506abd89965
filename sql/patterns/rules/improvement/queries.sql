{# One row per `rule` and item of its antecedent. The two edges lead to the rule without that item. #}
{% macro join_subrule_edges(rules, edges) -%}
{{ rules }} AS rule
JOIN {{ edges }} AS antecedent_edge ON antecedent_edge.itemset_id = rule.antecedent
JOIN {{ edges }} AS itemset_edge ON itemset_edge.itemset_id = rule.itemset_id AND itemset_edge.omitted_item = antecedent_edge.omitted_item
{%- endmacro %}

{% macro union_levels(levels) -%}
{% for level in levels %}SELECT * FROM {{ level }}{{ '\nUNION ALL\n' if not loop.last }}{% endfor %}
{%- endmacro %}
