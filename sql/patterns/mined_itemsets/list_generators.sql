{# One row per retained member of the family, with its item indexes as a list. `is_extended` says
   that it is the parent of a member on bitmasks, whose count is lower. #}
{% import 'macros/items.sql' as items %}
{% from 'macros/aggregates.sql' import aggregate_columns %}
{% for table, offset, length in tables %}
SELECT id, {{ items.index_list(length) }} AS item_indexes, support_count{{ aggregate_columns(aggregates) }}
{% if with_extension_flag and length %}
    , false AS is_extended
{% elif with_extension_flag %}
    , coalesce(min_child_count < support_count, false) AS is_extended
{% endif %}
FROM {{ items.number_itemsets(table, offset, length) }} AS itemset
{% if with_extension_flag and not length %}
LEFT JOIN (
    SELECT root AS parent_root, itemset AS parent_mask, min(support_count) AS min_child_count FROM {{ table }} WHERE {{ membership_sql }} GROUP BY ALL
) ON parent_root = itemset.root AND parent_mask = itemset.itemset | itemset.bit
{% endif %}
WHERE {{ membership_sql }}
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
