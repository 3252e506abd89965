{# One row per pattern in `patterns`, and per swap that reaches their median growth rate. #}
{% from 'macros/emerging.sql' import growth_rate %}
{% from 'macros/measures.sql' import ratio %}
SELECT items, support, growth_rate FROM {{ patterns }}
UNION ALL
SELECT
    list_select(item_values, item_indexes),
    {{ ratio('swap.support_count', partition.target) }},
    {{ growth_rate('swap.support_count', 'coalesce(background.support_count, 0)', partition) }} AS growth_rate
FROM {{ swaps }} AS swap
LEFT JOIN {{ background_counts }} AS background USING (id)
CROSS JOIN {{ item_lookup }}
WHERE growth_rate >= (SELECT quantile_disc(growth_rate, 0.5) FROM {{ patterns }})
