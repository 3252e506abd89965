{# One row per candidate whose immediate subsets are all nodes, so that none of them is emerging. #}
{% import 'macros/items.sql' as items %}
{% call items.join_subset_aggregates(candidates_sql) %}
count(*) AS subset_count
FROM {{ items.join_subsets('FROM candidates', previous_nodes, length) }}
GROUP BY candidate.id
HAVING subset_count = {{ length }}
{% endcall %}
