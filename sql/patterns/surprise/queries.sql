{% from 'macros/groups.sql' import select_n %}
{% from 'patterns/macros/hypergeometric.sql' import add_log_p_value, round_p_value %}

{# The `item_indexes` of an itemset without the item `item_index`. #}
{% set rest_indexes = 'list_filter(item_indexes, lambda other_index: other_index <> item_index)' %}

{# One row per itemset and split, with its two sides. The splits of a pair are equivalent. #}
{% macro list_sides(itemsets) -%}
SELECT id, support_count, [item_index] AS left_indexes, {{ rest_indexes }} AS right_indexes
FROM (SELECT *, unnest(item_indexes) AS item_index FROM {{ itemsets }} WHERE length > 1)
WHERE length > 2 OR item_index = item_indexes[1]
{%- endmacro %}

{# Adds `expected_count` and `log_p_value` to splits. The lower tail of a split is the upper tail of
   its negated item with its rest. #}
{% macro test_splits(splits_sql, n, has_p_values) -%}
SELECT *, item_count::DOUBLE * rest_count / {{ n }} AS expected_count
FROM (
    {{ (add_log_p_value(splits_sql, 'rest_count - support_count', n ~ ' - item_count', 'rest_count', n) if has_p_values else splits_sql) | indent }}
)
{%- endmacro %}

{# The `columns` of a tested itemset, each after a comma. #}
{% macro list_measures(columns) -%}
{% set expressions = {'surprise': 'log2((expected_count + 1) / (support_count + 1))', 'p_value': round_p_value('exp(log_p_value)')} %}
{% for name in columns %}, {{ expressions.get(name, name) }} AS {{ name }}{% endfor %}
{%- endmacro %}

{% macro select_uncounted_subsets(splits) -%}
SELECT row_number() OVER () AS id, item_indexes
FROM (SELECT DISTINCT uncounted_indexes AS item_indexes FROM {{ splits }} WHERE rest_count IS NULL)
{%- endmacro %}

{% macro select_length(subsets, length) -%}
SELECT {% for i in range(1, length + 1) %}item_indexes[{{ i }}] AS item_index_{{ i }}{{ ', ' if not loop.last }}{% endfor %} FROM {{ subsets }} WHERE len(item_indexes) = {{ length }}
{%- endmacro %}

{% macro join_counts(subsets, counts) -%}
SELECT item_indexes, support_count FROM {{ subsets }} JOIN {{ counts }} USING (id)
{%- endmacro %}

{% macro complete_splits(splits, counts_sql, n) -%}
SELECT split.id, split.support_count, item_count, coalesce(rest_count, rest.support_count, 0) AS rest_count{{ select_n(n, 'split.') }}
FROM {{ splits }} AS split
LEFT JOIN ({{ counts_sql }}) AS rest ON rest.item_indexes = split.uncounted_indexes
{%- endmacro %}
