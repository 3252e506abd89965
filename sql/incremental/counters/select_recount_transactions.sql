{# One row per transaction that may contain one of the `candidates`, restricted to their items. #}
WITH relevant_occurrences AS MATERIALIZED (
    SELECT tid, item_index
    FROM {{ occurrences }}
    JOIN (SELECT item_value, item_index FROM {{ items }} WHERE item_index IN (SELECT unnest(item_indexes) FROM {{ candidates }})) USING (item_value)
)
SELECT tid, list(item_index) AS item_indexes
FROM relevant_occurrences
WHERE tid IN (SELECT tid FROM relevant_occurrences WHERE item_index IN (SELECT rarest_index FROM {{ candidates }}))
GROUP BY tid
HAVING count(*) >= {{ length }}
