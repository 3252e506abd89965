{# A row is a stored result, with a summary of its run record. #}
{% from 'macros/ownership.sql' import ownership_comment %}
SELECT
    concat_ws('.', nullif(database_name, current_database()), nullif(schema_name, 'main'), table_name) AS name,
    record ->> 'task' AS task,
    record -> 'source' ->> 'name' AS source,
    (record ->> 'n')::BIGINT AS n,
    (record ->> 'rows')::BIGINT AS rows,
    record ->> 'options' AS options,
    (record ->> 'started')[:19]::TIMESTAMP AS started_utc,
    coalesce((record -> 'refresh' ->> 'number')::INTEGER, 0) AS refreshes,
    (record ->> 'seconds')::DOUBLE AS seconds,
    (record ->> 'format')::INTEGER AS format
FROM (
    SELECT *, TRY_CAST(ownership[{{ record_prefix | length + 1 }}:] AS JSON) AS record
    FROM (SELECT *, {{ ownership_comment('sql') }} AS ownership FROM duckdb_tables())
    WHERE starts_with(ownership, {{ record_prefix | literal }}) AND NOT temporary
)
ORDER BY name ASC
