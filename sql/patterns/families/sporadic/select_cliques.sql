{# One row per candidate whose last item forms one of the `pairs` with each of its other items. #}
{% import 'macros/items.sql' as items %}
{% call items.join_subset_aggregates(candidates_sql) %}
count(*) AS significant_count,
NULL::BIGINT AS rarest_count
FROM (SELECT id, item_index, unnest([{{ items.index_columns(length) }}]) AS other_index FROM candidates) AS candidate
JOIN {{ pairs }} AS pair ON pair.item_index_1 = least(candidate.item_index, other_index) AND pair.item_index_2 = greatest(candidate.item_index, other_index)
GROUP BY candidate.id
HAVING significant_count = {{ length - 1 }}
{% endcall %}
