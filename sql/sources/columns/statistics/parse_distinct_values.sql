{# One row per column and distinct normalized `cell`, with its value in each parse format. #}
{% import 'macros/parsing.sql' as parsing %}
{% from 'macros/encodings.sql' import null_if_missing %}
{% from 'macros/normalization.sql' import normalize_text %}
SELECT
    *,
    {{ parsing.is_null_token('cell') }} AS is_null_token,
    {# 007 is a code, not a number. #}
    regexp_matches(cell, '^0\d+$') AS has_leading_zero,
    {{ parsing.parse_number('cell') }} AS cast_number,
    coalesce(cast_number, {{ parsing.parse_number('cell', '.') }}) AS point_number,
    CASE WHEN cast_number IS NOT NULL AND NOT contains(cell, '.') THEN cast_number ELSE {{ parsing.parse_number('cell', ',') }} END AS comma_number,
    CASE WHEN cast_number IS NULL AND {{ parsing.is_date_like('cell') }} THEN {{ parsing.parse_timestamp('cell', true) }} END AS day_first_timestamp,
    CASE WHEN cast_number IS NULL AND {{ parsing.is_date_like('cell') }} THEN {{ parsing.parse_timestamp('cell', false) }} END AS month_first_timestamp,
    CASE WHEN cast_number IS NULL AND contains(cell, ':') AND regexp_full_match(cell, '\d\d?:\d\d(:[\d.]+)?') THEN TRY_CAST(cell AS TIME) END AS time_of_day
FROM (
    SELECT column_index, {{ null_if_missing(normalize_text('raw_text', true, normalize_whitespace), missing) }} AS cell, sum(cell_count)::BIGINT AS cell_count, {{ 'sum(weight) AS weight, ' if is_weighted }}list(raw_text) AS raw_texts
    FROM (
        SELECT column_index, raw_text, {{ 'sum(copies)' if has_copies else 'count(*)' }} AS cell_count{{ ', sum(weight) AS weight' if is_weighted }}
        FROM (
            {{ cells_sql | indent(12) }}
        )
        GROUP BY column_index, raw_text
    )
    GROUP BY column_index, cell
    HAVING cell IS NOT NULL
)
