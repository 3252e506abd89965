{% macro select_rows(itemsets) -%}
SELECT length, support_count, parent_count, sample_weight, is_real_node AS is_node, candidate_share, perfect_count
FROM ({{ itemsets }})
{%- endmacro %}

{# The entry of `values` at the 1-based `index`, or the last one. #}
{% macro get_entry(values, index) -%}
[{{ values | map('float') | map('double') | join(', ') }}][least({{ index }}, {{ values | length }})]
{%- endmacro %}

{% macro count_rows(rows, rule_counts) -%}
SELECT coalesce(greatest(sum(row_count), max(candidate_count)), 0)
FROM (
    SELECT
        sum(sample_weight * (1 + {{ get_entry(rule_counts, 'perfect_count + 1') }})) AS row_count,
        sum(sample_weight * greatest(candidate_share, 1) * is_node::INTEGER) AS candidate_count
    FROM {{ rows }}
    GROUP BY length
)
{%- endmacro %}
