{% from 'macros/groups.sql' import format_count %}
{% from 'macros/items.sql' import index_list %}

{% macro is_consistent(length) -%}
len({{ index_list(length) }}) <> 2 OR item_values[{{ index_list(length) }}[1]] <> item_values[{{ index_list(length) }}[2]]
{%- endmacro %}

{% macro select_rare(itemsets, has_lists, columns, min_count) -%}
SELECT {{ (['item_indexes', 'root_indexes', 'support_count'] + columns) | join(', ') if has_lists else '*' }} FROM {{ itemsets }} WHERE support_count < {{ format_count(min_count) }}
{%- endmacro %}
