{# One row per schema outside the system database. The current schema comes first. #}
SELECT database_name, schema_name, readonly, database_name = current_database() AS is_current
FROM duckdb_schemas()
JOIN duckdb_databases() USING (database_name)
WHERE database_name <> 'system'
ORDER BY is_current DESC, schema_name = current_schema() DESC
