{# One row per transaction, with its key columns, or else its row number and identifier columns. #}
{% if key_count %}
SELECT tid{% for _ in range(key_count) %}, {{ 'tid.key_' ~ loop.index if key_count > 1 else 'tid' }} AS key_{{ loop.index }}{% endfor %}

FROM (SELECT DISTINCT tid FROM {{ occurrences }})
{% else %}
SELECT tid, key_1{% for column_index, column in identifiers.items() %}, cells[{{ column_index }}]{{ '::' ~ column.kind if column.kind not in ('enum', 'decimal') }} AS key_{{ loop.index + 1 }}{% endfor %}

FROM (SELECT rowid AS tid, row_number() OVER (ORDER BY rowid ASC) AS key_1, * FROM {{ cells }})
{% if members %}
SEMI JOIN {{ members }} USING (tid)
{% endif %}
{% endif %}
