{# One row per rule, with the item indexes of its antecedent and of its consequent. #}
WITH sides AS MATERIALIZED (
    SELECT * FROM ({{ sides_sql | indent }}) WHERE id IN (SELECT unnest([antecedent, consequent]) FROM {{ rules }})
),
encoded_sides AS MATERIALIZED (
    SELECT id, list_sort(list(item_index), 'ASC') AS item_indexes
    FROM (
        SELECT id, unnest(items) AS item_value, false AS is_negated FROM sides
{% if has_negation %}
        UNION ALL
        SELECT id, unnest(negated), true FROM sides
{% endif %}
    )
    JOIN {{ items }} USING (item_value, is_negated)
    GROUP BY id
)
SELECT rule.id, support_count, antecedent.item_indexes AS left_indexes, consequent.item_indexes AS right_indexes
FROM {{ rules }} AS rule
JOIN encoded_sides AS antecedent ON antecedent.id = rule.antecedent
JOIN encoded_sides AS consequent ON consequent.id = rule.consequent
