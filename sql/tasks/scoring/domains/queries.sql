{% macro select_item_counts(item_counts) -%}
SELECT item_value::VARCHAR COLLATE C AS item, support_count FROM {{ item_counts }} ORDER BY support_count DESC, item ASC
{%- endmacro %}
