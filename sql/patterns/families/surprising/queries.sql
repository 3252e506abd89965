{# The number of rows that the first join of prune_by_triangles.sql compares. #}
{% macro count_edge_pairs(edges) -%}
SELECT coalesce(sum(degree * degree), 0) FROM (SELECT count(*) AS degree FROM {{ edges }} GROUP BY rarer_index)
{%- endmacro %}

{% macro list_group_shapes(item_counts) -%}
SELECT DISTINCT group_size, group_item_count FROM {{ item_counts }}
{%- endmacro %}
