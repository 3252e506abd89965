{# One row per edge from an itemset to its subset without `omitted_item`. An antecedent shrinks
   only along confident edges, and a consequent grows only by its last item, so other edges are
   omitted unless `all_edges` is set. The empty set has the id 0. #}
{% from 'macros/groups.sql' import look_up_n %}
{% from 'macros/items.sql' import add_row_ids, equals_subset, index_columns %}
{% import 'macros/measures.sql' as measures %}
SELECT *
FROM (
{% for level, offset in levels %}
{% if loop.first %}
    SELECT
        id AS itemset_id,
        item_index_1 AS omitted_item,
        true AS is_last,
        0 AS subset_id,
        1 AS length,
        support_count AS itemset_count,
        {{ look_up_n(n, encoding, 'item_index_1') }}::BIGINT AS subset_count
    FROM {{ add_row_ids(level, offset) }}
{% else %}
    UNION ALL
    SELECT
        itemset.id,
        itemset.omitted_item,
        itemset.omitted_item = itemset.item_index_{{ loop.index }},
        subset.id,
        {{ loop.index }},
        itemset.support_count,
        subset.support_count
    FROM (
        SELECT *, unnest([{{ index_columns(loop.index) }}]) AS omitted_item
        FROM {{ add_row_ids(level, offset) }}
    ) AS itemset
{% if not all_edges and consequent_flag %}
    SEMI JOIN {{ items }} AS item ON item.item_index = itemset.omitted_item AND item.{{ consequent_flag }}
{% endif %}
    JOIN {{ add_row_ids(*loop.previtem) }} AS subset
        ON {{ equals_subset('subset', 'itemset', loop.index, 'itemset.omitted_item') }}
{% endif %}
{% endfor %}
)
{% if not all_edges %}
WHERE (is_last AND length <= {{ max_consequent }}) OR {{ measures.confidence('itemset_count', 'subset_count') }} >= {{ min_confidence | double }}
{% endif %}
