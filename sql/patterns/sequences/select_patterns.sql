{# One row per pattern of the family that satisfies the constraints. An item can repeat, so those that
   are required are counted once. #}
SELECT pattern.*
FROM (
    SELECT [item_index] AS item_indexes, support_count, NULL::BIGINT AS parent_support_count
    FROM {{ items.table }}
{% if plan.exclusion_flag %}
    WHERE NOT {{ plan.exclusion_flag }}
{% endif %}
{% for level in levels %}
    UNION ALL
    SELECT item_indexes, support_count, parent_support_count FROM {{ level }}
{% endfor %}
) AS pattern, {{ items.lookup }}
WHERE support_count >= {{ family.min_output_count }} AND support_count < {{ family.max_output_count }}
    AND len(item_indexes) >= {{ plan.min_length }}
{% for flag, count in required_counts.items() %}
    AND list_unique(list_filter(item_indexes, lambda index: {{ flag }}_at[index])) >= {{ count }}
{% endfor %}
