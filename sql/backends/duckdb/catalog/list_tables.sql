{# One row per table or view. Those on the search path come first, in DuckDB's resolution order. #}
{% from 'macros/ownership.sql' import ownership_comment %}
SELECT
    database_name,
    schema_name,
    name,
    kind,
    {{ ownership_comment('sql') }} AS comment,
    is_on_search_path,
    is_on_search_path OR database_name = current_database() AS is_local
FROM (
    SELECT *, database_name = 'temp' OR in_search_path(database_name, schema_name) AS is_on_search_path
    FROM (
        SELECT database_name, schema_name, table_name AS name, 'TABLE' AS kind, comment, sql
        FROM duckdb_tables()
        UNION ALL
        SELECT database_name, schema_name, view_name, 'VIEW', comment, sql
        FROM duckdb_views()
        WHERE NOT internal
    )
)
ORDER BY
    is_on_search_path DESC,
    database_name = 'temp' DESC,
    database_name = current_database() AND schema_name = current_schema() DESC,
    list_position(current_schemas(false), schema_name) ASC NULLS LAST
