{# One row per tested itemset, with its adjusted p-value. For each number of items that a group has,
   `log_weights` has the lengths from 2. #}
{% from 'patterns/macros/hypergeometric.sql' import round_p_value %}
{% macro format_list(values) %}[{{ values | map('double') | join(', ') }}]::DOUBLE[]{% endmacro %}
SELECT *, {{ round_p_value('exp(least(log_adjusted_p_value, 0))') }} AS adjusted_p_value
FROM (
    SELECT pattern.*, log_p_value + log_weights[length - 1] AS log_adjusted_p_value
    FROM (
        {{ itemsets_sql | indent(8) }}
    ) AS pattern
{% if grouped_items %}
    LEFT JOIN {{ grouped_items.table }} AS item ON item.item_value = pattern.items[1]
{% endif %}
    JOIN (
        VALUES {% for item_count, values in log_weights.items() %}({{ item_count }}, {{ format_list(values) }}){{ ', ' if not loop.last }}{% endfor %}

    ) AS weights(item_count, log_weights) ON {{ 'item_count = group_item_count' if grouped_items else 'true' }}
)
