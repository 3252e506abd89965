{# One row per table, view or index. Its comment is the line of its definition that starts with `prefix`.
   Only then are its columns listed, which fails for a view whose table is missing. #}
SELECT
    name,
    upper(type),
    CASE WHEN start > 0 AND type = 'table' THEN (
        SELECT json_group_object(columns.name, columns.type) FROM pragma_table_xinfo(objects.name, 'remote') AS columns
    ) END,
    CASE WHEN start > 0 THEN substr(sql, start, instr(substr(sql, start), char(10)) - 1) ELSE '' END
FROM (SELECT *, instr(sql, {{ prefix | literal }}) AS start FROM remote.sqlite_schema) AS objects
WHERE type <> 'trigger'
