{# One row per table or view: its schema, its name, and whether the name alone refers to it. #}
SELECT nspname::text, relname::text, pg_table_is_visible(pg_class.oid)
FROM pg_catalog.pg_class
JOIN pg_catalog.pg_namespace ON pg_namespace.oid = relnamespace
WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname <> 'information_schema' AND nspname !~ '^pg_'
ORDER BY 3 DESC, 1, 2
