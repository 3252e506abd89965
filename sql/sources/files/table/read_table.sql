{# One row per CSV row that is neither empty nor in `excluded_rows`: a repeated header, totals or a
   footnote. Cells remain text, so 007 is never 7. #}
{% set cells %}{% for _ in names %}cell_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}{% endset %}
{% macro equals_row(row) -%}
list_transform([{{ cells }}], lambda cell: trim(coalesce(cell, ''))) = [{% for _ in names %}{{ (row[loop.index0] if loop.index0 < row | length else '') | literal }}{{ ', ' if not loop.last }}{% endfor %}]
{%- endmacro %}
SELECT {% for name in names %}cell_{{ loop.index }} AS {{ name | identifier }}{{ ', ' if not loop.last }}{% endfor %}

FROM read_csv(
    {{ path | file }},
    quote = '"', escape = '"', comment = '', compression = 'uncompressed', hive_partitioning = false,
    delim = {{ separator | literal }}, auto_detect = false, header = false, skip = {{ skipped_line_count }},
    columns = {{ '{' }}{% for _ in names %}cell_{{ loop.index }}: 'VARCHAR'{{ ', ' if not loop.last }}{% endfor %}}
)
{# The first cell is enough to accept nearly every row. #}
WHERE CASE
    WHEN ascii(cell_1) > 32 AND NOT suffix(cell_1, ' '){% for row in excluded_rows %} AND cell_1 <> {{ row[0] | literal }}{% endfor %} THEN true
    ELSE trim(concat({{ cells }})) <> ''{% for row in excluded_rows %} AND NOT {{ equals_row(row) }}{% endfor %}

END
