{# One row per candidate that needs a recount, with its item indexes and its rarest item. #}
{% from 'macros/items.sql' import index_columns %}
SELECT
    candidate.id,
    [{{ index_columns(length) }}] AS item_indexes,
    item_indexes[list_position(list_select(item_counts, item_indexes), list_min(list_select(item_counts, item_indexes)))] AS rarest_index,
    list_min(list_select(item_counts, item_indexes)) AS rarest_count
FROM {{ lookups }} AS candidate
CROSS JOIN (SELECT list(support_count ORDER BY item_index ASC) AS item_counts FROM {{ items }})
WHERE needs_recount
