{# The one row says whether no two `items` differ only in letter case. #}
{% macro can_fold_case(items) -%}
SELECT count(DISTINCT lower(item_value::VARCHAR)) = count(*) FROM {{ items }}
{%- endmacro %}

{% macro select_no_rows(table) -%}
SELECT * FROM {{ table }} LIMIT 0
{%- endmacro %}

{% macro sum_weights(transactions_sql) -%}
SELECT coalesce(sum(raremine_weight), 0) FROM ({{ transactions_sql }})
{%- endmacro %}

{% macro sum_support_counts(patterns) -%}
SELECT coalesce(sum(support_count), 0) FROM {{ patterns }}
{%- endmacro %}

{# A row is an itemset of length 1, in the form of an item count. #}
{% macro select_singletons(itemsets, has_negation) -%}
SELECT {{ 'coalesce(items[1], negated[1])' if has_negation else 'items[1]' }} AS item_value, len(items) = 0 AS is_negated, support_count
FROM {{ itemsets }}
WHERE length = 1
{%- endmacro %}

{# A row is an emerging pattern, with the counts of the rule from it to the target class. #}
{% macro add_rule_counts(patterns, target_count) -%}
SELECT *, support_count + other_count AS antecedent_count, {{ target_count }}::BIGINT AS consequent_count FROM {{ patterns }}
{%- endmacro %}

{# A row is an emerging pattern with a consecutive id, and without the counts of its rule. #}
{% macro remove_rule_counts(rules) -%}
SELECT row_number() OVER () AS id, * EXCLUDE (id, antecedent_count, consequent_count)
FROM (
    {{ rules | indent }}
)
{%- endmacro %}
