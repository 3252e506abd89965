{# One row per grant, index, constraint, trigger, rule or policy on one of `objects`, which DROP would
   remove, with the statement that creates it again. That is NULL for row-level security. #}
{% from 'storage/remote/postgres/queries.sql' import format_object_ids %}
SELECT relname::text, statement
FROM pg_catalog.pg_class AS class, LATERAL (
    SELECT format(
        'GRANT %s%s ON %s TO %s%s',
        privilege_type,
        ' (' || quote_ident(column_name) || ')',
        class.oid::regclass,
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
        CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END
    )
    FROM (
        SELECT NULL AS column_name, relacl AS acl
        UNION ALL
        SELECT attname::text, attacl FROM pg_catalog.pg_attribute WHERE attrelid = class.oid AND NOT attisdropped
    ) AS acls, aclexplode(acl)
    UNION ALL
    SELECT format('ALTER TABLE %s ADD CONSTRAINT %I %s', class.oid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_catalog.pg_constraint WHERE conrelid = class.oid AND contype <> 't'
    UNION ALL
    SELECT pg_get_indexdef(indexrelid)
    FROM pg_catalog.pg_index
    WHERE indrelid = class.oid AND indexrelid NOT IN (SELECT conindid FROM pg_catalog.pg_constraint)
    UNION ALL
    SELECT pg_get_triggerdef(oid) FROM pg_catalog.pg_trigger WHERE tgrelid = class.oid AND NOT tgisinternal
    UNION ALL
    SELECT pg_get_ruledef(oid) FROM pg_catalog.pg_rewrite WHERE ev_class = class.oid AND rulename <> '_RETURN'
    UNION ALL
    SELECT NULL WHERE relrowsecurity OR EXISTS (SELECT FROM pg_catalog.pg_policy WHERE polrelid = class.oid)
) AS definitions(statement)
WHERE class.oid = ANY ({{ format_object_ids(schema, objects) }})
