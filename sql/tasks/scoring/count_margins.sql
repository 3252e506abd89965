{# One row per margin, rounded to two decimals, with its numbers of positive and negative rows. Unless
   `has_margins`, the thresholds of `curve` are scores. #}
SELECT round({{ 'threshold' if has_margins else 'ln(threshold / greatest(1 - threshold, 1e-16))' }}, 2) AS margin, sum(positive_count), sum(negative_count)
FROM (
    SELECT
        threshold,
        true_positives - lag(true_positives, 1, 0) OVER descending AS positive_count,
        false_positives - lag(false_positives, 1, 0) OVER descending AS negative_count
    FROM {{ curve }}
    WINDOW descending AS (ORDER BY true_positives + false_positives ASC)
)
GROUP BY margin
ORDER BY margin ASC
