{# One row per item and sequence in which its patterns are counted, with the `weight` that it stands for.

   Without a gap, a pattern continues only with the *followers* of its first item, with which that item
   forms frequent `pairs`. Sequences that have the same followers after it merge. Those with several
   items in a step, or with more than `max_event_count` events, stay as they are. #}
{% from 'macros/joins.sql' import make_build_side %}
{# Items that share a bit of this filter only merge less. #}
{% set bit_count = 4096 %}
{% set followers %}
SELECT parent::INTEGER AS item_index, bitstring_agg(item_index % {{ bit_count }}, 0, {{ bit_count - 1 }}) AS is_follower FROM {{ pairs }} GROUP BY parent
{%- endset %}
WITH lists AS MATERIALIZED (
    SELECT
        sequence,
        weight,
        list_transform(codes, lambda code: (code & 4294967295)::INTEGER) AS items,
        CASE WHEN len(codes) <= {{ max_event_count }} THEN list_unique(list_transform(codes, lambda code: code >> 32)) = len(codes) ELSE false END AS is_merged
    FROM (
        SELECT sequence, max(weight) AS weight, list_sort(list(((position & 4294967295) << 32) + item_index), 'ASC') AS codes
        FROM {{ events }}
        WHERE item_index IN (SELECT unnest(item_indexes) FROM {{ pairs }})
        GROUP BY sequence
    )
)
SELECT item_index, min(sequence) AS sequence, sum(weight)::BIGINT AS weight
FROM (
    SELECT item_index, sequence, weight, list_filter(items[index + 1:], lambda item: get_bit(is_follower, item % {{ bit_count }}) = 1) AS suffix
    FROM (SELECT sequence, weight, items, unnest(items) AS item_index, generate_subscripts(items, 1) AS index FROM lists WHERE is_merged)
    JOIN {{ make_build_side(followers) }} USING (item_index)
    WHERE index = list_position(items, item_index) AND index + 2 <= len(items)
)
GROUP BY item_index, suffix
HAVING max(len(suffix)) >= 2
UNION ALL
SELECT unnest(list_distinct(items)), sequence, weight FROM lists WHERE NOT is_merged
