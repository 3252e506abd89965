{# A row is a row of `result`, if the caller sees the rows that were mined. The second branch returns
   no rows, and forces the check where the result is empty. #}
WITH raremine_check AS MATERIALIZED (
    SELECT CASE WHEN fingerprint = {{ mined_fingerprint | literal }} THEN true ELSE error({{ message | literal }}) END AS is_same
    FROM (
{{ fingerprint_sql }}
    )
)
SELECT * FROM {{ result }} WHERE (SELECT is_same FROM raremine_check)
UNION ALL BY NAME
SELECT NULL AS {{ first_column | identifier }} FROM raremine_check WHERE NOT is_same
