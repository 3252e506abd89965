{# One row with the highest confidence of any rule. #}
{% import 'macros/measures.sql' as measures %}
SELECT max({{ measures.confidence('itemset_count', 'subset_count') }})
FROM (
    {{ edges_sql | indent }}
)
WHERE itemset_id IN (SELECT itemset_id FROM ({{ initial_rules_sql | indent }}))
{% if consequent_flag %}
    AND omitted_item IN (SELECT item_index FROM {{ items }} WHERE {{ consequent_flag }})
{% endif %}
