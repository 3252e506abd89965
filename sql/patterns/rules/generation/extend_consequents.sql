{# One row per confident rule: a rule of the previous level with one more item moved to its
   consequent. Items move in the order of their indexes, so each rule is generated once. Moving an
   item never raises confidence, so a rule that fails has no confident descendants. An item
   that the antecedent may not keep must move before any later one. #}
{% import 'macros/measures.sql' as measures %}
SELECT
    rule.itemset_id,
    antecedent_edge.subset_id AS antecedent,
    consequent_edge.itemset_id AS consequent,
    antecedent_edge.omitted_item AS last_consequent_item,
    rule.length,
    rule.support_count,
    antecedent_edge.subset_count AS antecedent_count,
    consequent_edge.itemset_count AS consequent_count
FROM {{ rules }} AS rule
JOIN {{ edges }} AS antecedent_edge
    ON antecedent_edge.itemset_id = rule.antecedent AND antecedent_edge.omitted_item > rule.last_consequent_item AND antecedent_edge.subset_id <> 0
LEFT JOIN {{ edges }} AS consequent_edge
    ON consequent_edge.subset_id = rule.consequent AND consequent_edge.omitted_item = antecedent_edge.omitted_item AND consequent_edge.is_last
{% if forced_items %}
ANTI JOIN {{ forced_items }} AS forced ON forced.antecedent = rule.antecedent AND forced.forced_item < antecedent_edge.omitted_item
{% endif %}
WHERE {{ measures.confidence('rule.support_count', 'antecedent_edge.subset_count') }} >= {{ min_confidence | double }}
{% if consequent_flag %}
    AND antecedent_edge.omitted_item IN (SELECT item_index FROM {{ items }} WHERE {{ consequent_flag }})
{% endif %}
