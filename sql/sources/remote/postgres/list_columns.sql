{# One row per column, with the type that remains when its domains and arrays are unwrapped. Only a
   built-in type has a name. A NUMERIC's modifier is 4 + (precision << 16 | scale). #}
WITH RECURSIVE types AS (
    SELECT attnum, attname, atttypid AS type_id, atttypmod AS modifier, false AS is_array, 0 AS depth
    FROM pg_catalog.pg_attribute
    WHERE attrelid = {{ table | literal }}::regclass AND attnum > 0 AND NOT attisdropped
    UNION ALL
    SELECT
        attnum,
        attname,
        CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END,
        greatest(modifier, typtypmod),
        is_array OR typtype <> 'd',
        depth + 1
    FROM types
    JOIN pg_catalog.pg_type ON pg_type.oid = type_id
    WHERE typtype = 'd' OR (typinput = 'array_in'::regproc AND NOT is_array)
)
SELECT DISTINCT ON (attnum)
    attname::text,
    CASE WHEN typnamespace = 'pg_catalog'::regnamespace THEN typname::text ELSE '' END,
    is_array,
    (SELECT array_agg(enumlabel::text ORDER BY enumsortorder) FROM pg_catalog.pg_enum WHERE enumtypid = type_id),
    CASE WHEN type_id = 'numeric'::regtype AND modifier >= 4 THEN (modifier - 4) >> 16 END,
    CASE WHEN type_id = 'numeric'::regtype AND modifier >= 4 THEN (modifier - 4) & 65535 END
FROM types
JOIN pg_catalog.pg_type ON pg_type.oid = type_id
ORDER BY attnum, depth DESC
