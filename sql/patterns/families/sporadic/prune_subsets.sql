{# One row per candidate whose immediate subsets with its consequent item are all nodes. #}
{% import 'macros/items.sql' as items %}
{% call items.join_subset_aggregates(candidates_sql) %}
count(*) AS subset_count
FROM {{ items.join_subsets('FROM candidates', previous_nodes, length) }}
WHERE candidate.omitted_item <> candidate.consequent_item
GROUP BY candidate.id
HAVING subset_count = {{ length - 1 }}
{% endcall %}
