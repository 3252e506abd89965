{# One row per occurrence, whose `step` is the rank of its order value within its transaction. #}
SELECT
    tid,
    item_value,
    dense_rank() OVER (PARTITION BY tid ORDER BY {{ 'step_value' if is_sorted_by_value else 'step' }} ASC)::INTEGER AS step{{ ',\n    step_value AS step_time' if has_times }}
FROM (SELECT *, {{ value_sql }} AS step_value FROM {{ occurrences }})
