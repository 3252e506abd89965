{# One row per changed digest, with the weight and items of a transaction that has or had it. #}
WITH representatives AS MATERIALIZED (
    SELECT digest, min(tid) AS tid, min(weight) AS weight
    FROM ({{ current_digests_sql }})
    WHERE digest IN (SELECT digest FROM {{ changed_digests }} WHERE change > 0)
    GROUP BY digest
)
SELECT changed.*, weight, items
FROM (SELECT tid, list(DISTINCT item_value) AS items FROM {{ occurrences }} SEMI JOIN representatives USING (tid) GROUP BY tid)
JOIN representatives USING (tid)
JOIN {{ changed_digests }} AS changed USING (digest)
{% if has_deletions %}
UNION ALL
SELECT DISTINCT ON (digest) changed.*, weight, items FROM {{ stored_digests }} JOIN {{ changed_digests }} AS changed USING (digest) WHERE change < 0
{% endif %}
