{# One row per transaction, with its keys and the sorted `ids` of its patterns. `matches_sql` has those
   that are not one present item. An unseen value, whose count is 0, is in no transaction. #}
SELECT member.* EXCLUDE (tid), coalesce(matches.ids, []) AS ids
FROM (
    {{ transaction_keys | indent }}
) AS member
LEFT JOIN (
    SELECT tid, list_sort(list(id::INTEGER), 'ASC') AS ids
    FROM (
        SELECT tid, id
        FROM {{ occurrences }}
        JOIN (SELECT id, items[1] COLLATE C AS item_value FROM {{ weights }} WHERE length = 1 AND support_count > 0) USING (item_value)
{% if matches_sql %}
        UNION ALL
        SELECT tid, id FROM ({{ matches_sql | indent(8) }})
{% endif %}
    )
    GROUP BY tid
) AS matches ON matches.tid = member.tid
