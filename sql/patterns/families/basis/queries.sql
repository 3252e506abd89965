{% macro flag_nodes(candidates) -%}
SELECT *, kind = 'main' AS is_node FROM {{ candidates }}
{%- endmacro %}

{# The negation of an item that every transaction contains is a zero cell. #}
{% macro initialize_singletons(candidates_sql) -%}
SELECT *, CASE WHEN support_count = parent_support_count THEN [item_index] END AS zero_cell_difference FROM ({{ candidates_sql }})
{%- endmacro %}

{% macro get_max_distance(candidates) -%}
SELECT greatest(max(len(differing_items)), 1) FROM {{ candidates }}
{%- endmacro %}
