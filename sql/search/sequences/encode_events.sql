{# One row per occurrence of an item in a step. With `max_gap`, the next item of a match can lie at any
   later position up to `reach`. #}
SELECT
    position, sequence, item_index, word, bit, weight{{ ',' if max_gap }}
{% if max_gap %}
    last_value(position) OVER (
        PARTITION BY sequence
{% if max_gap is string %}
        ORDER BY step_time ASC RANGE BETWEEN CURRENT ROW AND {{ max_gap | literal }}::INTERVAL FOLLOWING
{% else %}
        ORDER BY position ASC RANGE BETWEEN CURRENT ROW AND {{ [max_gap, 2 ** 32] | min }} FOLLOWING
{% endif %}
    ) AS reach
{% endif %}
FROM (
    SELECT (sequence << 32) + step AS position, *
    FROM {{ occurrences }}
    JOIN {{ items }} USING (item_value)
    JOIN {{ sequences }} USING (tid)
)
