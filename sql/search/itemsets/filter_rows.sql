{# One row per itemset that satisfies `condition`. #}
{% from 'macros/items.sql' import index_columns %}
SELECT {{ index_columns(length) if length else 'item_indexes' }}, support_count{% for name in columns %}, {{ name }}{% endfor %}

FROM {{ itemsets }}, {{ lookup }}
WHERE {{ condition }}
