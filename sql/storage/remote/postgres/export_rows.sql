{# The rows of a table, in the binary formats of its remote types. That of jsonb is a version byte of 1
   and then the text. #}
SELECT
{% for column in table.columns %}
{% set name = column.name | identifier %}
{% if column.list_depth > 1 %}
    chr(1) || to_json({{ name }})::VARCHAR
{%- else %}
    {{ name }}::{{ types[loop.index0] }}{{ '[]' * column.list_depth }}
{%- endif %} AS {{ name }}{{ ',' if not loop.last }}
{% endfor %}
FROM ({{ table.query }})
