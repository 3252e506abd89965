{# One row per line of a text file, with its number. #}
SELECT row_number() OVER () AS line_number, line
FROM read_csv(
    {{ path | file }},
    {# An empty delimiter means the NUL byte, and would truncate a line there. #}
    columns = {'line': 'VARCHAR'}, delim = chr(1) || chr(2) || chr(3), quote = '', escape = '', header = false,
    auto_detect = false, strict_mode = false, compression = 'uncompressed', hive_partitioning = false
)
