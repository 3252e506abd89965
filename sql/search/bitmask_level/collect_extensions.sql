{# One row per parent, with the `mask` of its children that are nodes. `parents` adds those without
   any, for the subset prune. #}
SELECT root, itemset, bit_or(mask) AS mask{{ ', max(support_count) AS support_count' if parents }}
FROM (
    SELECT root, itemset, bit AS mask{{ ', NULL::BIGINT AS support_count' if parents }} FROM {{ nodes }}
{% if parents %}
    UNION ALL
    SELECT root, itemset, mask, support_count FROM {{ parents }}
{% endif %}
)
GROUP BY root, itemset
