{% from 'macros/groups.sql' import get_group_index, rename_group_columns %}
{% from 'macros/pattern_items.sql' import get_negated_items %}

{% macro copy_item_flags(item_counts, source_items_sql) -%}
SELECT item.*, source.* EXCLUDE (item_value, is_negated, support_count)
FROM {{ item_counts }} AS item
JOIN ({{ source_items_sql }}) AS source ON source.item_value = item.source_value AND source.is_negated = item.is_negated
{%- endmacro %}

{# Rows about the source's items, as rows about the items of each group. #}
{% macro map_item_rows(rows_sql, grouped_items) -%}
SELECT source.* REPLACE (item.item_value AS item_value)
FROM ({{ rows_sql }}) AS source
JOIN {{ grouped_items.table }} AS item ON item.source_value = source.item_value
{%- endmacro %}

{% macro filter_items(items_sql, groups) -%}
SELECT * FROM ({{ items_sql }}) WHERE group_index IN (SELECT group_index FROM {{ groups }})
{%- endmacro %}

{% macro add_rule_groups(rules_sql, sides_sql, grouped_items, item_columns) -%}
SELECT rule.*, group_index, group_size
FROM ({{ rules_sql }}) AS rule
JOIN (
    SELECT pattern.id, groups.group_index, groups.group_size
    FROM ({{ sides_sql }}) AS pattern
    JOIN {{ grouped_items.groups.table }} AS groups ON groups.group_index = {{ get_group_index(grouped_items, item_columns) }}
) AS side ON side.id = rule.antecedent
{%- endmacro %}

{% macro select_stored_itemsets(result, names, has_negation) -%}
SELECT id, support_count, items, {{ get_negated_items(['negated'] * has_negation) }} AS negated{{ rename_group_columns(names) }} FROM {{ result }}
{%- endmacro %}
