{# A row is an item that a rule predicts, with the pattern of the transactions that lack it. #}
SELECT
    row_number() OVER () AS id,
    antecedent AS items,
    {{ 'antecedent_negated || ' if has_negation }}[item] AS negated,
    rule.id AS rule,
    item,
    confidence,
    lift
FROM (SELECT *, unnest(consequent) AS item FROM {{ rules }}) AS rule
