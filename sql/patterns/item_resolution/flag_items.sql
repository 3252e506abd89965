{# One row per item, with a flag for each option that names items. #}
SELECT
    item_value,
    is_negated,
    support_count,
{% for option, flag in flags.items() %}
    coalesce(bool_or(option = '{{ option }}'), false) AS {{ flag }},
{% endfor %}
    min(item_min_count) FILTER (option = 'item_counts') AS item_min_count
FROM {{ item_counts }}
LEFT JOIN {{ matches }} USING (item_value, is_negated)
GROUP BY item_value, is_negated, support_count
