{# Writes the rows of `query` to `path`, in order. #}
COPY (
{# Not indented, as that would change string literals that contain a line break. #}
{{ query }}
) TO {{ path | string | literal }} ({{ {
    '.csv': 'FORMAT csv',
    '.parquet': 'FORMAT parquet',
    '.jsonl': 'FORMAT json',
    '.txt': "FORMAT csv, HEADER false, QUOTE '', ESCAPE ''",
}[suffix] }})
