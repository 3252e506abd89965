{# One row per transaction. Its items are needed only to subtract it after a deletion. #}
{% if has_items %}
SELECT digest, copies, weight, items
FROM ({{ current_digests_sql }})
JOIN (SELECT tid, list(item_value) AS items FROM {{ occurrences }} GROUP BY tid) USING (tid)
{% else %}
SELECT digest, copies FROM ({{ current_digests_sql }})
{% endif %}
