{# One row per distinct score, with the metrics of flagging every row with at least that score. #}
{% from 'backends/queries.sql' import wrap_subquery %}
{% from 'macros/measures.sql' import ratio %}
SELECT
    threshold,
    true_positives,
    false_positives,
    {{ ratio('true_positives', 'true_positives + false_positives') }} AS precision,
    {{ ratio('true_positives', 'total_positives') }} AS recall,
    {{ ratio('false_positives', 'total_negatives') }} AS false_alarm_rate,
    {{ ratio('2 * true_positives', 'true_positives + false_positives + total_positives') }} AS f_measure
FROM (
    SELECT
        threshold,
        (sum(positive_count) OVER descending)::BIGINT AS true_positives,
        (sum(negative_count) OVER descending)::BIGINT AS false_positives,
        (sum(positive_count) OVER ())::BIGINT AS total_positives,
        (sum(negative_count) OVER ())::BIGINT AS total_negatives
    FROM (
        SELECT score AS threshold, sum(weight * is_target::INTEGER) AS positive_count, sum(weight * (NOT is_target)::INTEGER) AS negative_count
        FROM {{ wrap_subquery(scores_sql) }}
        GROUP BY score
    )
    WINDOW descending AS (ORDER BY threshold DESC ROWS UNBOUNDED PRECEDING)
)
ORDER BY threshold DESC
