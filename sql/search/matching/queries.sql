{% macro select_items(item_counts, patterns) -%}
SELECT * FROM {{ item_counts }} WHERE item_value IN (SELECT unnest(items || negated) FROM {{ patterns }})
{%- endmacro %}

{# The maximum number of negated items in a pattern, and whether any pattern has no positive item. #}
{% macro describe_negation(patterns) -%}
SELECT max(len(negated_indexes)), bool_or(len(item_indexes) = 0) FROM {{ patterns }}
{%- endmacro %}

{% macro select_positive_itemsets(patterns) -%}
SELECT id, item_indexes FROM {{ patterns }} WHERE len(item_indexes) > 0
{%- endmacro %}

{% macro count_matches(matches_sql, weights) -%}
SELECT id, {{ 'sum(weight)::BIGINT' if weights else 'count(*)' }} AS support_count
FROM ({{ matches_sql }}){{ ' JOIN %s USING (tid)' % weights if weights }}
GROUP BY id
{%- endmacro %}
