{% macro rename_table(name, new_name) -%}
ALTER TABLE {{ name }} RENAME TO {{ new_name.table | identifier }}
{%- endmacro %}

{% macro set_column_comments(name, comments) -%}
{% for column, comment in comments.items() if comment %}
COMMENT ON COLUMN {{ name }}.{{ column | identifier }} IS {{ comment | literal }};
{% endfor %}
{%- endmacro %}
