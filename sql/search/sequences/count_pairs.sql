{# The support count of the pairs without a gap. A sequence contains a pair if its first item begins
   before its second ends. With `candidates`, those that never occur are listed too. #}
SELECT node, word, bit, coalesce(pair_count, 0) AS support_count
FROM (
    SELECT earlier.item_index AS node, later.item_index, sum(earlier.weight)::BIGINT AS pair_count
    FROM {{ projection }} AS earlier
    JOIN {{ projection }} AS later ON later.sequence = earlier.sequence AND earlier.first_step < later.last_step
    GROUP BY ALL
    HAVING pair_count >= {{ min_count }}
)
{% if candidates %}
RIGHT JOIN (SELECT earlier.item_index AS node, later.* FROM {{ index.items }} AS earlier, {{ index.items }} AS later) USING (node, item_index)
{% else %}
JOIN {{ index.items }} USING (item_index)
{% endif %}
