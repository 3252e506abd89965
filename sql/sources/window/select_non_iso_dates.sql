{# One row per cell that starts with a day or month, not with a year. #}
SELECT 1 AS column_index, trim({{ column_name | identifier }}::VARCHAR) AS raw_text
FROM {{ source }}
WHERE regexp_matches({{ column_name | identifier }}::VARCHAR, '^\s*\d\d?[-/.]\d\d?[-/.]')
