{# One row per foreign key by which a DELETE on one of `objects` would change another table. #}
{% from 'storage/remote/postgres/queries.sql' import format_object_ids %}
SELECT confrelid::regclass::text, conrelid::regclass::text
FROM pg_catalog.pg_constraint
WHERE confrelid = ANY ({{ format_object_ids(schema, objects) }}) AND confdeltype IN ('c', 'n', 'd')
