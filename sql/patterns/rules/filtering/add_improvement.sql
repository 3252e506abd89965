{# One row per rule, with its improvement. #}
{% import 'macros/measures.sql' as measures %}
SELECT rule.*, {{ measures.improvement('round(subrule_confidence * subrule_antecedent_count)::HUGEINT', 'subrule_antecedent_count') }} AS improvement
FROM {{ rules }} AS rule
JOIN (
    {{ best_subrules_sql | indent }}
) USING (itemset_id, antecedent)
