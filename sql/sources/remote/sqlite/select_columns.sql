{# The copied rows, each column in one storage class. In a mixed column, 2.0 has the text of 2, which
   SQLite considers equal.

   The driver infers a column's type from its first batch, so the first row has a value of each type,
   and is not data. #}
{% set storage_classes = {'BIGINT': 'INTEGER', 'DOUBLE': 'REAL', 'BLOB': 'BLOB', 'VARCHAR': 'TEXT'} %}
SELECT {% for type in types %}CAST(0 AS {{ storage_classes[type] }}) AS column_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}

UNION ALL
SELECT
{% for type in types %}
{% set value = 'column_' ~ loop.index %}
{% if are_mixed[loop.index0] %}
    CASE
        WHEN typeof({{ value }}) = 'blob' THEN quote({{ value }})
        WHEN typeof({{ value }}) = 'real' AND {{ value }} = CAST({{ value }} AS INTEGER) THEN CAST(CAST({{ value }} AS INTEGER) AS TEXT)
        ELSE CAST({{ value }} AS TEXT)
    END
{%- else %}
    CAST({{ value }} AS {{ storage_classes[type] }})
{%- endif %}{{ ',' if not loop.last }}
{% endfor %}
FROM copied_rows
