{# One row per candidate, as the rule from its other items to its consequent item. #}
{% import 'macros/items.sql' as items %}
SELECT candidate.*, antecedent.support_count AS antecedent_count, candidate.consequent_item_count AS consequent_count
FROM {{ candidates }} AS candidate
JOIN {{ antecedents }} AS antecedent ON {{ items.equals_subset('antecedent', 'candidate', length, 'candidate.consequent_item') }}
