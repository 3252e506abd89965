{# A row is an itemset to count: a node, or a subset that determines whether a node is minimal. #}
{% macro select_items(condition) %}list_transform(list_filter(members, lambda member, i: mask & (1 << (i - 1)) <> 0 AND {{ condition }}), lambda member: member.item_value){% endmacro %}
SELECT row_number() OVER () AS id, rank, mask, {{ select_items('NOT member.is_negated') }} AS items, {{ select_items('member.is_negated') }} AS negated
FROM (SELECT DISTINCT rank, unnest(subset_masks || [mask]) AS mask FROM {{ nodes }})
JOIN {{ members }} USING (rank)
WHERE mask <> 0
