{% from 'macros/items.sql' import index_columns %}

{% macro exclude_subsumed(itemsets, subsumed, length) -%}
SELECT * FROM {{ itemsets }}{% if subsumed %} ANTI JOIN {{ subsumed }} USING ({{ index_columns(length) }}){% endif %}
{%- endmacro %}

{% macro select_generators(closed_itemsets) -%}
SELECT id, generator AS item_indexes FROM {{ closed_itemsets }}
{%- endmacro %}

{# A maximal itemset is its own only closed superset. #}
{% macro select_maximal(closed_itemsets, superset_counts) -%}
SELECT * FROM {{ closed_itemsets }} WHERE id IN (SELECT id FROM {{ superset_counts }} WHERE support_count = 1)
{%- endmacro %}

{% macro filter_closed_itemsets(closed_itemsets, lookup, constraint_sql) -%}
SELECT item_indexes, support_count FROM {{ closed_itemsets }}, {{ lookup }} WHERE {{ constraint_sql }}
{%- endmacro %}
