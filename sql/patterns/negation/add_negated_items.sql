{# One row per item, and one per negation of a negatable item. #}
SELECT item_value, is_negated, support_count FROM {{ item_counts }}
UNION ALL
SELECT item_value, true, {{ n }} - support_count
FROM (
    {{ items_sql | indent }}
)
WHERE {{ 'false' if not is_enabled else 'is_negatable' if has_names else 'true' }}
