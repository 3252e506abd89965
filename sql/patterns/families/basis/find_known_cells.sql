{# One row per candidate whose immediate subsets are all frequent, with the items in which it differs
   from a cell of known count. That is the nearest zero cell of a subset. If no subset has one, the
   candidate's items are an itemset of the basis. #}
{% import 'macros/items.sql' as items %}
{% from 'macros/negation.sql' import is_negated %}
WITH pruned AS (
{% call items.join_subset_aggregates(candidates_sql) %}
arg_min(subset.zero_cell_difference, len(subset.zero_cell_difference)) AS nearest_difference
FROM {{ items.join_subsets('FROM candidates', previous_nodes, length) }}
GROUP BY candidate.id
HAVING count(*) = {{ length }}
{% endcall %}
)
SELECT
    candidate.* EXCLUDE (support_count),
    coalesce(nearest_difference, list_filter(
        [{{ items.index_columns(length, 'candidate.') }}],
        lambda item_index: ({{ is_negated('item_index', negation) }}) <> list_contains(basis.negated, item_values[item_index])
    )) AS differing_items,
    coalesce(basis.support_count, 0) AS known_count
FROM (
    SELECT *, CASE WHEN nearest_difference IS NULL THEN list_sort({{ items.decode_items(length) }}, 'ASC') END AS items
    FROM pruned, {{ lookup }}
) AS candidate
LEFT JOIN (SELECT * FROM {{ basis }} WHERE len(items) = {{ length }}) AS basis ON basis.items = candidate.items
WHERE candidate.nearest_difference IS NOT NULL OR basis.kind <> 'infrequent'
