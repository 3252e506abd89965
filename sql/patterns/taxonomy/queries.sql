{% from 'macros/items.sql' import index_list %}

{# Whether no item of an itemset is an ancestor of another, negated or not. #}
{% macro has_no_ancestor(length, items, ancestors) -%}
NOT list_has_any({{ index_list(length) }}, flatten(list_select((
    SELECT list(ancestor_indexes ORDER BY item_index ASC)
    FROM (
        SELECT item.item_index, list(ancestor.item_index) AS ancestor_indexes
        FROM {{ items }} AS item
        LEFT JOIN {{ ancestors }} AS edge ON edge.item_value = item.item_value
        LEFT JOIN {{ items }} AS ancestor ON ancestor.item_value = edge.ancestor
        GROUP BY item.item_index
    )
), {{ index_list(length) }})))
{%- endmacro %}
