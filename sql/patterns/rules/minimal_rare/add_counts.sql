{# One row per rule, with its counts. Its antecedent has the rule's id, and its consequent the
   negative of that id. #}
SELECT
    id,
    id AS itemset_id,
    id AS antecedent,
    -id AS consequent,
    (len(rule.antecedent) + len(rule.consequent))::INTEGER AS length,
    rule.support_count,
    rule.support_count AS antecedent_count,
    counts.support_count AS consequent_count
FROM {{ rules }} AS rule
JOIN (
    SELECT unnest(rule_ids) AS id, support_count FROM {{ consequents }} JOIN {{ counts }} USING (id)
) AS counts USING (id)
