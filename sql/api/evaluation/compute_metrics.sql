{# One row with the confusion matrix at `threshold`, and a struct of the other metrics. Tied scores
   are interpolated linearly in the ROC curve, and are one step in the average precision. #}
{% from 'macros/measures.sql' import ratio %}
{% macro get_value_at_threshold(column) %}coalesce(arg_min({{ column }}, threshold) FILTER (threshold >= {{ threshold | double }}), 0){% endmacro %}
SELECT
    {{ get_value_at_threshold('true_positives') }} AS true_positive_count,
    {{ get_value_at_threshold('false_positives') }} AS false_positive_count,
    max(true_positives) - true_positive_count,
    max(false_positives) - false_positive_count,
    {
{% for metric in ('precision', 'recall', 'f_measure', 'false_alarm_rate') %}
        '{{ metric }}': {{ get_value_at_threshold(metric) }},
{% endfor %}
        'auc': {{ ratio('sum((false_positives - previous_false_positives)::HUGEINT * (true_positives + previous_true_positives))', '2 * max(true_positives)::HUGEINT * max(false_positives)') }},
        'average_precision': fsum((true_positives - previous_true_positives) * precision) / max(true_positives),
        'best_threshold': arg_max(threshold, (f_measure, threshold)),
        'best_f_measure': max(f_measure)
    }
FROM (
    SELECT
        *,
        lag(true_positives, 1, 0) OVER descending AS previous_true_positives,
        lag(false_positives, 1, 0) OVER descending AS previous_false_positives
    FROM {{ curve }}
    WINDOW descending AS (ORDER BY threshold DESC)
)
