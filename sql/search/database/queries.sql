{% macro count_positive_items(items) -%}
SELECT count(*) FROM {{ items }} WHERE NOT is_negated
{%- endmacro %}

{% macro get_max_group_width(items) -%}
SELECT coalesce(max(item_count), 0) FROM (SELECT count(*) AS item_count FROM {{ items }} GROUP BY group_index)
{%- endmacro %}
