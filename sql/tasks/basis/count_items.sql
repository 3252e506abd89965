{# A row is an item of a basis with its count, which is 0 here if it is not stored. An item's zero
   cell is always its negation. #}
SELECT
    items[1] AS item_value,
    negation.is_negated,
    CASE
        WHEN kind = 'infrequent' THEN 0
        WHEN negation.is_negated THEN {{ n }} - coalesce(support_count, {{ n }})
        ELSE coalesce(support_count, {{ n }})
    END AS support_count
FROM {{ basis }}, (VALUES (false){{ ', (true)' if has_negation }}) AS negation(is_negated)
WHERE len(items) = 1
