{# One row per antecedent and per consequent, with its item values. #}
SELECT id, list_select(item_values, item_indexes) AS items
FROM (
    SELECT id, antecedent AS item_indexes FROM {{ rules }}
    UNION ALL
    SELECT -id, consequent FROM {{ rules }}
), {{ lookup }}
