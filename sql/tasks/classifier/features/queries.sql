{% macro select_sample_classes(samples) -%}
SELECT class_index, weight FROM {{ samples }} ORDER BY sample_index ASC
{%- endmacro %}

{% macro select_unbinned_items(items) -%}
SELECT item_value::VARCHAR FROM {{ items }} WHERE NOT is_bin ORDER BY bitmap_index ASC
{%- endmacro %}
