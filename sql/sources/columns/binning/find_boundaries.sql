{# One row per bin boundary, which lies between `previous_value` and `value`. A column with a positive
   `bin_count` gets equal-frequency bins. sources/columns/binning.py describes the default. #}
WITH binned_columns AS (
    SELECT
        unnest({{ column_indexes }}) AS column_index,
        unnest({{ parsed_columns }}) AS parsed_column,
        unnest({{ bin_counts }}) AS bin_count
),
numbers AS (
    SELECT column_index, bin_count, CASE parsed_column WHEN 'comma_number' THEN comma_number ELSE point_number END + 0 AS value, sum(cell_count)::BIGINT AS cell_count
    FROM {{ distinct_values }}
    JOIN binned_columns USING (column_index)
    WHERE isfinite(value)
    GROUP BY ALL
),
flagged AS MATERIALIZED (
    SELECT *, lag(is_majority) OVER (PARTITION BY column_index ORDER BY value ASC) AS is_after_majority
    FROM (SELECT *, bin_count = 0 AND 2 * cell_count > sum(cell_count) OVER (PARTITION BY column_index) AS is_majority FROM numbers)
),
ranked AS (
    SELECT
        *,
        lag(value) OVER ascending AS previous_value,
        lag(cell_count) OVER ascending AS previous_count,
        sum(cell_count) OVER (PARTITION BY column_index)::DOUBLE AS total_count,
        (sum(cell_count) OVER (ascending ROWS UNBOUNDED PRECEDING) - cell_count)::DOUBLE AS preceding_count,
        {# A boundary moves to the nearer end of a run of equal values. #}
        (preceding_count + cell_count / 2e0) / total_count AS midrank,
        (preceding_count - previous_count / 2e0) / total_count AS previous_midrank
    FROM flagged
    WHERE NOT is_majority
    WINDOW ascending AS (PARTITION BY column_index ORDER BY value ASC)
),
with_median AS (
    SELECT *, min(value) FILTER (2 * (preceding_count + cell_count) >= total_count) OVER (PARTITION BY column_index) AS median FROM ranked
)
SELECT column_index, previous_value, value, kind
FROM (
    SELECT
        *,
        CASE
            WHEN bin_count > 0 THEN CASE WHEN floor(midrank * bin_count) > floor(previous_midrank * bin_count) THEN 'exact' END
            WHEN preceding_count >= 0.9 * total_count AND previous_value > median AND value - previous_value > previous_value - median THEN 'gap'
            WHEN preceding_count <= 0.1 * total_count AND value < median AND value - previous_value > median - value THEN 'gap'
            WHEN floor(midrank * 4) > floor(previous_midrank * 4) THEN 'quantile'
            WHEN total_count < {{ min_row_count_for_tails }} THEN NULL
            {# A tail includes all ties of its last value, if it then has at most 10% of the rows. #}
            WHEN preceding_count - previous_count < 0.01 * total_count AND preceding_count BETWEEN 0.01 * total_count AND 0.1 * total_count THEN 'quantile'
            WHEN preceding_count + cell_count > 0.99 * total_count AND preceding_count BETWEEN 0.9 * total_count AND 0.99 * total_count THEN 'quantile'
        END AS kind
    FROM with_median
    WHERE previous_value IS NOT NULL
)
WHERE kind IS NOT NULL
UNION ALL
SELECT column_index, value, value, 'exact' FROM flagged WHERE is_majority OR is_after_majority
ORDER BY column_index ASC, value ASC
