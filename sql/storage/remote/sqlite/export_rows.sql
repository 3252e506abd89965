{# The rows of a table, in SQLite's storage classes. A list is JSON text. #}
{% set export_types = {'INTEGER': 'BIGINT', 'REAL': 'DOUBLE', 'BLOB': 'BLOB', 'TEXT': 'VARCHAR'} %}
SELECT
{% for column in table.columns %}
{% set value = column.name | identifier ~ '::' ~ export_types[types[loop.index0]] ~ '[]' * column.list_depth %}
    {{ 'to_json(' ~ value ~ ')::VARCHAR' if column.list_depth else value }} AS {{ column.name | identifier }}{{ ',' if not loop.last }}
{% endfor %}
FROM ({{ table.query }})
