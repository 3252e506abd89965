{# One row per rule, with the confidence and the antecedent count of its best sub-rule. That is an
   immediate sub-rule, or the best sub-rule of one. #}
{% from 'macros/measures.sql' import confidence %}
{% from 'patterns/rules/improvement/queries.sql' import join_subrule_edges %}
SELECT itemset_id, antecedent, max(confidence) AS subrule_confidence, arg_max(antecedent_count, confidence) AS subrule_antecedent_count
FROM (
    SELECT
        rule.itemset_id,
        rule.antecedent,
        {{ confidence('itemset_edge.subset_count', 'antecedent_edge.subset_count') }} AS immediate_confidence,
{% if previous_level %}
        greatest(immediate_confidence, subrule_confidence) AS confidence,
        CASE WHEN immediate_confidence >= subrule_confidence THEN antecedent_edge.subset_count ELSE subrule_antecedent_count END AS antecedent_count
{% else %}
        immediate_confidence AS confidence,
        antecedent_edge.subset_count AS antecedent_count
{% endif %}
    FROM {{ join_subrule_edges(rules, edges) | indent }}
{% if previous_level %}
    JOIN {{ previous_level }} AS subrule ON subrule.itemset_id = itemset_edge.subset_id AND subrule.antecedent = antecedent_edge.subset_id
{% endif %}
)
GROUP BY itemset_id, antecedent
