{# A hidden column of a virtual table has `hidden` = 1, and a generated column has 2 or 3. #}
{% macro list_columns(table) -%}
SELECT name FROM pragma_table_xinfo({{ table.name | literal }}, 'remote') WHERE hidden <> 1
{%- endmacro %}

{# A covering index would change the order of the rows. The unary plus removes a column's affinity,
   which would convert the values of a view. #}
{% macro copy_columns(table, names) -%}
CREATE TABLE staging.copied_rows AS
SELECT {% for name in names %}+source.{{ name | identifier }} AS column_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}

FROM remote.{{ table.name | identifier }} AS source NOT INDEXED
{%- endmacro %}
