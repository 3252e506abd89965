{# The one row has the mean transaction length, and quantiles of the lengths and the item counts. #}
{% set levels = [0, 0.25, 0.5, 0.75, 0.9, 0.99, 1] %}
WITH nonempty AS (
    SELECT length, {{ 'sum(weight)' if weights else 'count(*)' }} AS transaction_count
    FROM (SELECT tid, count(item_value) AS length FROM {{ occurrences }} GROUP BY tid)
{% if weights %}
    JOIN {{ weights }} USING (tid)
{% endif %}
    GROUP BY length
),
histogram AS (
    FROM nonempty
    UNION ALL
    SELECT 0, {{ n }} - coalesce(sum(transaction_count), 0) FROM nonempty
)
SELECT
    sum(length * transaction_count)::DOUBLE / {{ n }},
    [{% for level in levels %}min(length) FILTER (cumulative_count >= {{ level }} * {{ n }}::HUGEINT){{ ', ' if not loop.last }}{% endfor %}],
    (SELECT coalesce(quantile_disc(support_count, {{ levels }}), [0, 0, 0, 0, 0, 0, 0]) FROM {{ item_counts }})
FROM (SELECT *, sum(transaction_count) OVER (ORDER BY length ASC) AS cumulative_count FROM histogram WHERE transaction_count > 0)
