{% macro select_positive_items(items) -%}
SELECT item_value, is_negated, support_count FROM {{ items }} WHERE NOT is_negated
{%- endmacro %}
