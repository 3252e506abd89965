{# One row per candidate whose immediate subsets are all nodes, as the rule from its other items to
   its rarest item. Among equally rare items, the most frequent antecedent has the highest p-value. #}
{% from 'macros/items.sql' import join_subset_aggregates, join_subsets %}
{% set candidates %}
SELECT *, coalesce(least(parent_rarest_count, sibling_rarest_count), support_count) AS rarest_count
FROM (
    {{ candidates_sql | indent }}
)
{% endset %}
{% if length == 1 %}
{{ candidates }}
{% elif length == 2 %}
SELECT *, rarest_count AS consequent_count, greatest(parent_rarest_count, sibling_rarest_count) AS antecedent_count FROM ({{ candidates }})
{% else %}
{% call join_subset_aggregates(candidates) %}
any_value(candidate.rarest_count) AS consequent_count,
max(subset.support_count) FILTER (item.support_count = candidate.rarest_count) AS antecedent_count
FROM {{ join_subsets('FROM candidates', previous_nodes, length) }}
JOIN {{ items }} AS item ON item.item_index = candidate.omitted_item
GROUP BY candidate.id
HAVING count(*) = {{ length }}
{% endcall %}
{% endif %}
