{% from 'macros/groups.sql' import get_group_index %}

{% macro get_max_count(item_counts) -%}
SELECT coalesce(max(support_count), 0) FROM {{ item_counts }}
{%- endmacro %}

{% macro count_qualifying_patterns(patterns, score_column, score_bound) -%}
SELECT count(*) FROM {{ patterns }} WHERE {{ score_column }} >= {{ score_bound | double }}
{%- endmacro %}

{% macro exclude_groups(patterns, groups, grouped_items, item_columns) -%}
SELECT * FROM {{ patterns }} AS pattern WHERE {{ get_group_index(grouped_items, item_columns) }} NOT IN (SELECT group_index FROM {{ groups }})
{%- endmacro %}

{# Each group is in one of the `queries`, whose ids have its ranking. #}
{% macro merge_groups(queries, grouped_items, item_columns) -%}
SELECT row_number() OVER (ORDER BY {{ get_group_index(grouped_items, item_columns) }} ASC, pattern.id ASC) AS id, * EXCLUDE (id)
FROM ({% for query in queries %}({{ query }}){{ '\nUNION ALL\n' if not loop.last }}{% endfor %}) AS pattern
ORDER BY 1 ASC
{%- endmacro %}
