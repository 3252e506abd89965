{# One row per file of `file_ids` whose stored rows are a prefix of `rows`, or the reverse.
   If the new file `may_be_truncated`, its last row, unless it is the only one, may be incomplete. #}
{% macro list_fields(alias) %}[{% for name in columns %}{{ alias }}.{{ name | identifier }}::VARCHAR{{ ', ' if not loop.last }}{% endfor %}]{% endmacro %}
WITH stored AS NOT MATERIALIZED (
    SELECT raremine_file AS id, rowid AS row_id, {{ list_fields('source') }} AS fields
    FROM {{ table }} AS source
    WHERE raremine_file IN ({{ file_ids | join(', ') }})
),
incoming AS (
    SELECT row_number() OVER (ORDER BY rowid ASC) AS row_index, {{ list_fields('source') }} AS fields
    FROM {{ rows }} AS source
),
candidates AS (
    SELECT id
    FROM stored
    WHERE row_id IN (SELECT min(row_id) FROM stored GROUP BY id)
        AND fields IN (SELECT fields FROM incoming WHERE row_index = 1)
)
SELECT id
FROM (
    SELECT id, row_number() OVER (PARTITION BY id ORDER BY row_id ASC) AS row_index, fields
    FROM stored
    SEMI JOIN candidates USING (id)
) AS old
JOIN incoming USING (row_index)
GROUP BY id
HAVING bool_and(
    old.fields IS NOT DISTINCT FROM incoming.fields
{% if may_be_truncated and rows.row_count > 1 %}
    OR row_index = {{ rows.row_count }} AND starts_with(array_to_string(old.fields, chr(31)), rtrim(array_to_string(incoming.fields, chr(31)), ']'))
{% endif %}
)
