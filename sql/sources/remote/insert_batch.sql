{# Appends one batch of remote rows. The INSERT casts each value to the type of its column. #}
{% from 'sources/remote/queries.sql' import decode_infinity %}
INSERT INTO {{ table }}
SELECT
{% for column in columns.values() %}
{% set value = 'column_' ~ loop.index %}
{% if column.type_sql not in ('DATE', 'TIMESTAMP', 'TIMESTAMPTZ') %}
    {{ value }}
{%- elif column.is_list %}
    list_transform({{ value }}, lambda element: {{ decode_infinity('element', column.type_sql) }})
{%- else %}
    {{ decode_infinity(value, column.type_sql) }}
{%- endif %}{{ ',' if not loop.last }}
{% endfor %}
FROM (
{{ rows_sql }}
)
