{# One row per digest whose number of transactions has changed, with the new number and the change. #}
SELECT digest, sum(new_count)::BIGINT AS copies, sum(new_count - old_count)::BIGINT AS change
FROM (
    SELECT digest, copies AS old_count, 0 AS new_count FROM {{ stored_digests }}
    UNION ALL
    SELECT digest, 0, copies FROM ({{ current_digests_sql }})
)
GROUP BY digest
HAVING change <> 0
