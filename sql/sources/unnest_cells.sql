{# One row per cell, with its transaction, its column index and the other columns of its row. A table
   with few rows gets one thread however wide it is, so it is scanned in partitions. #}
{% for comparison in ('<', '>=') %}
SELECT rowid AS tid, unnest(range(1, {{ column_count + 1 }})::INTEGER[]) AS column_index, unnest(cells) AS raw_text, * EXCLUDE (cells)
FROM {{ rows }}
WHERE rowid {{ comparison }} {{ rows.row_count // 2 }}
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
