{# One row per closure, with its sorted `item_indexes`. #}
{% set mask_indexes %}
list_concat(
{% for chunk in range([bit_count - 1, 0] | max // 9 + 1) %}
        chunks[{{ 512 * chunk + 1 }} + (shared_{{ chunk // 7 }} >> {{ 9 * (chunk % 7) }} & 511)],
{% endfor %}
        []
    )
{%- endset %}
{% set item_indexes = 'list_select(group_item_indexes, %s)' % mask_indexes if group_item_bits else mask_indexes %}
SELECT
    closure.*,
    {{ "list_sort(list_concat(%s, overflow_items), 'ASC')" % item_indexes if has_overflow else item_indexes }} AS item_indexes
FROM (
    {{ closures | indent }}
) AS closure
{% if group_item_bits %}
JOIN (
    SELECT group_index, list(item_index ORDER BY bit ASC) AS group_item_indexes FROM {{ group_item_bits }} WHERE bit IS NOT NULL GROUP BY group_index
) ON group_index = closure_group
{% endif %}
{# The planner could move a cross join below that join, and copy the lookup into each of its rows. #}
LEFT JOIN {{ chunk_lookup }} ON true
