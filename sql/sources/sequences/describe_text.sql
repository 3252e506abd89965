{# One row: whether all steps are numbers, whether all are times of day, and whether any is a number
   or resembles a date. #}
{% from 'macros/parsing.sql' import is_date_like %}
SELECT
    bool_and(TRY_CAST(step AS DOUBLE) IS NOT NULL),
    bool_and(CASE WHEN regexp_full_match(trim(step), '\d\d?:\d\d(:[\d.]+)?') THEN TRY_CAST(step AS TIME) IS NOT NULL ELSE false END),
    bool_or(TRY_CAST(step AS DOUBLE) IS NOT NULL OR {{ is_date_like('step') }})
FROM {{ occurrences }}
