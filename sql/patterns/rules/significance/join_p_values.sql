{# One row per rule, with its p-values. On Spark, USING would reorder the rule's columns. #}
SELECT rule.*, p_value, adjusted_p_value{{ ', ' ~ log_column if log_column }}
FROM (
    {{ rules_sql | indent }}
) AS rule
JOIN {{ p_values }} AS test
    ON {% for column in key_columns + ('length',) %}test.{{ column }} = rule.{{ column }}{{ ' AND ' if not loop.last }}{% endfor %}
