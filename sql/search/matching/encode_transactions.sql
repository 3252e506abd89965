{# One row per transaction, with its item indexes. #}
SELECT tid, coalesce(item_indexes, []) AS item_indexes
FROM (SELECT tid, list(item_index) AS item_indexes FROM {{ occurrences }} JOIN {{ items }} USING (item_value) GROUP BY tid)
{% if transaction_keys %}
RIGHT JOIN (SELECT tid FROM ({{ transaction_keys }})) USING (tid)
{% endif %}
