{# One row per rule, with the confidence and the antecedent count of its best sub-rule. #}
{% from 'macros/measures.sql' import confidence %}
SELECT
    rule_id AS itemset_id,
    rule_id AS antecedent,
    max({{ confidence('subrule_count', 'subset_count') }}) AS subrule_confidence,
    arg_max(subset_count, {{ confidence('subrule_count', 'subset_count') }}) AS subrule_antecedent_count
FROM (
    SELECT itemset_id AS rule_id, consequent_count AS subrule_count, {{ n }} AS subset_count FROM {{ selected_rules }}
    UNION ALL
    {# Of the two counts, the antecedent's is the higher. #}
    SELECT rule_id, min(support_count), max(support_count)
    FROM {{ subrules }}
    JOIN {{ counts }} USING (id)
    GROUP BY rule_id, subset_mask
)
GROUP BY rule_id
