{# One row per output itemset, as a rule with an empty consequent. #}
{% from 'macros/items.sql' import add_row_ids %}
{% for level, offset in levels %}
SELECT id AS itemset_id, id AS antecedent, 0::BIGINT AS consequent, 0 AS last_consequent_item, {{ loop.index }} AS length, support_count
FROM {{ add_row_ids(level, offset) }}
WHERE {{ 'false' if loop.first else 'is_output' if is_flagged else 'true' }}
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
