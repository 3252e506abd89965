{% macro select_singletons(itemsets) -%}
SELECT item_indexes[1] AS item_index_1, support_count FROM {{ itemsets }} WHERE len(item_indexes) = 1
{%- endmacro %}

{% macro select_lists(itemsets, max_length) -%}
SELECT item_indexes, support_count FROM {{ itemsets }} WHERE len(item_indexes) BETWEEN 2 AND {{ max_length }}
{%- endmacro %}
