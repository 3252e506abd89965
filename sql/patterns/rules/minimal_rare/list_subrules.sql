{# Two rows per non-empty proper subset of a rule's antecedent: alone, and `with_consequent`. #}
SELECT
    row_number() OVER () AS id,
    rule_id,
    subset_mask,
    with_consequent,
    list_concat(
        list_filter(antecedent, lambda item_index, i: subset_mask >> (i - 1) & 1 = 1),
        CASE WHEN with_consequent THEN consequent END
    ) AS item_indexes
FROM (
    SELECT id AS rule_id, antecedent, consequent, unnest(range(1, (1::BIGINT << len(antecedent)) - 1)) AS subset_mask
    FROM {{ rules }}
    WHERE id IN (SELECT itemset_id FROM {{ selected_rules }})
), (VALUES (false), (true)) AS variants(with_consequent)
