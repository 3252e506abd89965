{# One row per candidate, with its count. Negating its `differing_items` gives the known cell, whose
   count is therefore an inclusion-exclusion sum over the ways to drop some of them. Each such
   sub-pattern except the candidate itself is a node of a previous level. #}
{% from 'macros/items.sql' import index_columns %}
WITH subpatterns AS (
    SELECT []::INTEGER[] AS item_indexes, {{ n }}::BIGINT AS support_count
{% for node_length, nodes in node_levels %}
    UNION ALL
    SELECT [{{ index_columns(node_length) }}], support_count FROM {{ nodes }}
{% endfor %}
),
terms AS (
    SELECT
        id,
        CASE WHEN bit_count(omitted_mask) % 2 = 1 THEN 1 ELSE -1 END AS sign,
        list_filter(item_indexes, lambda item_index: coalesce((omitted_mask >> (list_position(differing_items, item_index) - 1)) & 1, 0) = 0) AS item_indexes
    FROM (
        SELECT id, differing_items, [{{ index_columns(length) }}] AS item_indexes, unnest(range(1, 1::BIGINT << len(differing_items))) AS omitted_mask
        FROM {{ candidates }}
    )
)
SELECT
    *,
    (CASE WHEN len(differing_items) % 2 = 0 THEN known_count ELSE -known_count END + coalesce(term_sum, 0))::BIGINT AS support_count,
    CASE WHEN known_count = 0 THEN differing_items END AS zero_cell_difference
FROM {{ candidates }}
LEFT JOIN (
    SELECT id, sum(sign * support_count) AS term_sum, count(*) AS term_count
    FROM terms
    JOIN subpatterns USING (item_indexes)
    GROUP BY id
) USING (id)
WHERE coalesce(term_count, 0) = (1::BIGINT << len(differing_items)) - 1
