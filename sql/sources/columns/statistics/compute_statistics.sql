{# One row per non-empty column, in the field order of ColumnStatistics. #}
{% macro count_cells(condition) %}coalesce(sum(cell_count) FILTER ({{ condition }}), 0)::BIGINT{% endmacro %}
SELECT
    column_index,
    {{ count_cells('NOT is_null_token') }} AS value_count,
    count(*) FILTER (NOT is_null_token) AS distinct_count,
    {{ count_cells('is_null_token') }} AS null_token_count,
    bool_or(has_leading_zero) AS has_leading_zeros,
    bool_and(is_null_token OR regexp_full_match(cell, '(?i)[01]([.,]0{1,2}|\.0{4,})?|true|false')) AS are_flags,
    min(cell) FILTER (NOT is_null_token AND NOT regexp_full_match(cell, '(?i)true|false|yes|no|[tfynx]|-?[\d.,]+(e[-+]?\d+)?')) AS non_indicator,
    coalesce(min(cast_number) > 0, false) AS are_positive,
    bool_and(lower(cell) IN ('true', 'false')) AS are_booleans,
    bool_and(is_null_token OR cast_number IS NOT NULL AND cast_number = trunc(cast_number)) AS are_integers,
    coalesce(max(cast_number) - min(cast_number) + 1, 0) AS range_size,
    {{ count_cells('cast_number IS NOT NULL') }} AS castable_count,
    {{ count_cells('point_number IS NOT NULL') }} AS point_number_count,
    {{ count_cells('comma_number IS NOT NULL') }} AS comma_number_count,
    min(cell) FILTER (point_number <> comma_number) AS ambiguous_number,
    min(cell) FILTER (point_number IS NOT NULL AND comma_number IS NULL) AS point_only_number,
    min(cell) FILTER (point_number IS NULL AND comma_number IS NOT NULL) AS comma_only_number,
    bool_and(is_null_token OR coalesce(abs(coalesce(point_number, comma_number)) < 1e15, false) AND (cast_number IS NOT NULL OR NOT regexp_matches(cell, '[$€£¥%]'))) AS are_unitless_numbers,
    {{ count_cells('coalesce(day_first_timestamp, month_first_timestamp) IS NOT NULL') }} AS date_count,
    min(cell) FILTER (day_first_timestamp <> month_first_timestamp AND NOT contains(cell, '.')) AS ambiguous_date,
    min(cell) FILTER (day_first_timestamp IS NOT NULL AND month_first_timestamp IS NULL) AS day_first_date,
    min(cell) FILTER (day_first_timestamp IS NULL AND month_first_timestamp IS NOT NULL) AS month_first_date,
    coalesce(year(min(coalesce(day_first_timestamp, month_first_timestamp))) < year(max(coalesce(day_first_timestamp, month_first_timestamp))), false) AS has_multiple_years,
    coalesce(bool_or(hour(coalesce(day_first_timestamp, month_first_timestamp)) <> 0), false) AS has_hours,
    {{ count_cells('time_of_day IS NOT NULL') }} AS time_count,
    min(cell) FILTER (NOT is_null_token AND coalesce(point_number, comma_number) IS NULL AND coalesce(day_first_timestamp, month_first_timestamp) IS NULL AND time_of_day IS NULL) AS other_text
FROM {{ distinct_values }}
GROUP BY column_index
