{% from 'macros/groups.sql' import format_count %}

{% macro flag_rare_items(items_sql, max_count) -%}
SELECT *, support_count < {{ format_count(max_count) }} AS is_rare FROM ({{ items_sql }})
{%- endmacro %}
