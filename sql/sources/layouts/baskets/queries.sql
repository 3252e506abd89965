{% from 'macros/attributes.sql' import select_attributes %}
{% from 'macros/labels.sql' import label_text %}

{# The only scan of `source`, which may be a stream. #}
{% macro select_cells(source, column_name, label, attributes) -%}
SELECT {{ column_name | identifier }} AS cell{{ ', ' ~ label_text(label) ~ ' AS class' if label }}{{ select_attributes(attributes) }} FROM {{ source }}
{%- endmacro %}

{# One row per distinct list, with its number of `copies`. Text is grouped as bytes, since a list
   can't be exempted from the default collation. #}
{% macro merge_cells(cells_sql, item) -%}
SELECT {{ 'list_transform(key, lambda bytes: decode(bytes))' if item.is_text else 'key' }} AS cell, count(*) AS copies
FROM (SELECT {{ 'list_transform(cell, lambda text: encode(text::VARCHAR))' if item.is_text else 'cell' }} AS key FROM ({{ cells_sql }}))
GROUP BY key
{%- endmacro %}

{% macro flatten_cells(cells) -%}
SELECT flatten(cell) AS cell FROM {{ cells }}
{%- endmacro %}
