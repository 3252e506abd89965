{% from 'macros/groups.sql' import format_count %}

{% macro select_items(items_sql, min_count, max_count) -%}
SELECT * FROM ({{ items_sql }}) WHERE support_count >= {{ format_count(min_count) }} AND support_count < {{ format_count(max_count) }}
{%- endmacro %}

{% macro is_member(min_count_column, max_count, count_condition_sql) -%}
{{ 'support_count >= ' ~ min_count_column if min_count_column else 'true' }}
{%- if max_count is not none %} AND support_count < {{ format_count(max_count) }}{% endif %}
{%- if count_condition_sql %} AND {{ count_condition_sql }}{% endif %}
{%- endmacro %}

{# The lowest item count that satisfies `min_count`, and the highest that satisfies `max_count`. #}
{% macro get_nearest_counts(item_counts, min_count, max_count) -%}
SELECT
    min(support_count) FILTER (support_count >= {{ min_count }}) AS lowest_count,
    max(support_count) FILTER (support_count < {{ max_count }}) AS highest_count
FROM {{ item_counts }}
{%- endmacro %}
