{# One row per itemset, with its sorted `item_indexes`. #}
{% from 'macros/items.sql' import index_list, number_itemsets %}
{% for table, offset, length in tables %}
SELECT id, {{ length or 'length' }} AS length, {{ index_list(length) }} AS item_indexes, support_count{% for name in columns %}, {{ name }}{% endfor %}

FROM {{ number_itemsets(table, offset, length) }}
{{ 'UNION ALL' if not loop.last }}
{% endfor %}
