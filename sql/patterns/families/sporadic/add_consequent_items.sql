{# One row per item, and a second for each rare item that can be a consequent. #}
SELECT *, NOT is_rare AS is_frequent
FROM (
    {{ items_sql | indent }}
)
JOIN (VALUES (false), (true)) AS roles(is_rare_consequent) ON NOT is_rare_consequent OR is_rare{{ ' AND is_consequent' if has_consequent_option }}
