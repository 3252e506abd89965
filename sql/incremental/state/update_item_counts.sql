{# One row per item, with its cached count plus its weighted count in the changed transactions. #}
SELECT item_value, false AS is_negated, sum(change)::BIGINT AS support_count
FROM (
    SELECT label AS item_value, support_count AS change FROM {{ cache }}
    UNION ALL
    SELECT item_value, weight FROM {{ delta_occurrences }} JOIN {{ delta_transactions }} USING (tid)
)
WHERE item_value IS NOT NULL
GROUP BY item_value
HAVING sum(change) > 0
