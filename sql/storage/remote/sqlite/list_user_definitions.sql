{# One row per index or trigger on one of `objects`, with the statement that creates it in `remote`.
   SQLite normalizes the keywords at the start of a definition, and removes the schema. #}
SELECT substr(sql, 1, name_start - 1) || 'remote.' || substr(sql, name_start)
FROM (SELECT *, instr(sql, upper(type)) + length(type) + 1 AS name_start FROM remote.sqlite_schema)
WHERE type IN ('index', 'trigger') AND sql IS NOT NULL
    AND tbl_name COLLATE NOCASE IN ({{ objects | map(attribute='name') | map('literal') | join(', ') }})
