{# One row per object of the current schema that has the name of a relation. #}
SELECT
    relname::text,
    CASE WHEN relkind IN ('r', 'p', 'f') THEN 'TABLE' WHEN relkind = 'v' THEN 'VIEW' ELSE 'RELATION' END,
    CASE WHEN description IS NOT NULL THEN (
        SELECT json_object_agg(attname, format_type(atttypid, atttypmod) ORDER BY attnum)::text
        FROM pg_catalog.pg_attribute
        WHERE attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped
    ) END,
    coalesce(description, '')
FROM pg_catalog.pg_class
JOIN pg_catalog.pg_namespace ON pg_namespace.oid = relnamespace
LEFT JOIN pg_catalog.pg_description ON objoid = pg_class.oid AND classoid = 'pg_class'::regclass AND objsubid = 0
WHERE nspname = current_schema()
