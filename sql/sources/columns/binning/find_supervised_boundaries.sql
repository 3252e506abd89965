{# One row per bin boundary, which lies between `previous_value` and `value`. Bins have equal weights,
   and the weight of one value is capped at that of two bins. #}
WITH numbers AS (
    SELECT column_index, CASE parsed_column WHEN 'comma_number' THEN comma_number ELSE point_number END + 0 AS value, sum(weight) AS uncapped_weight
    FROM {{ distinct_values }}
    JOIN (SELECT unnest({{ column_indexes }}) AS column_index, unnest({{ parsed_columns }}) AS parsed_column) USING (column_index)
    WHERE isfinite(value)
    GROUP BY ALL
),
ranked AS (
    SELECT
        column_index,
        value,
        count(*) OVER same_column <= {{ supervised_bin_count }} AS is_low_cardinality,
        (2 * sum(weight) OVER (same_column ORDER BY value ASC ROWS UNBOUNDED PRECEDING) - weight) * {{ supervised_bin_count }} // (2 * sum(weight) OVER same_column) AS bin_index
    FROM (SELECT *, least(uncapped_weight, 2 * sum(uncapped_weight) OVER (PARTITION BY column_index) // {{ supervised_bin_count }}) AS weight FROM numbers)
    WINDOW same_column AS (PARTITION BY column_index)
)
SELECT column_index, lag(value) OVER ascending AS previous_value, value, 'midpoint' AS kind
FROM ranked
WINDOW ascending AS (PARTITION BY column_index ORDER BY value ASC)
QUALIFY previous_value IS NOT NULL AND (is_low_cardinality OR bin_index > lag(bin_index) OVER ascending)
ORDER BY column_index ASC, value ASC
