{# One row per itemset that the search must visit: a target, or one of the two nodes that generate an
   itemset of `next_level`. Each of those omits one of the two items with the lowest search ranks. #}
{% from 'macros/items.sql' import index_columns, subset_index_columns %}
{% set positions = range(1, length + 2) %}
{% if targets %}
SELECT {{ index_columns(length) }} FROM {{ targets }}
UNION
{% endif %}
SELECT {{ 'DISTINCT ' if not targets }}{{ subset_index_columns(length + 1, 'omitted_item') }}
FROM (
    SELECT
        *,
        {# A key has the search rank in its high half, and the item index in its low half. #}
        unnest([min_key, least({% for i in positions %}nullif(key_{{ i }}, min_key){{ ', ' if not loop.last }}{% endfor %})]) & 4294967295 AS omitted_item
    FROM (
        SELECT
{% for i in positions %}
            item_index_{{ i }},
            (search_rank_at[item_index_{{ i }}]::BIGINT << 32) + item_index_{{ i }} AS key_{{ i }},
{% endfor %}
            least({% for i in positions %}key_{{ i }}{{ ', ' if not loop.last }}{% endfor %}) AS min_key
        FROM {{ next_level }}, {{ rank_lookup }}
    )
)
