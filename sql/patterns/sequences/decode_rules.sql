{# One row per pattern whose last item follows the others often enough, as a rule. #}
{% import 'macros/measures.sql' as measures %}
SELECT
    row_number() OVER () AS id,
    antecedent,
    consequent,
    length,
    {{ measures.rule_columns(n) }}
FROM (
    SELECT
        list_select(item_values, item_indexes[:-2]) AS antecedent,
        [item_values[item_indexes[-1]]] AS consequent,
        len(item_indexes)::INTEGER AS length,
        support_count,
        parent_support_count AS antecedent_count,
        support_count_at[item_indexes[-1]] AS consequent_count
    FROM (
        {{ patterns_sql | indent(8) }}
    ), {{ lookup }}
{% if rules.consequent %}
    WHERE is_consequent_at[item_indexes[-1]]
{% endif %}
)
WHERE {{ measures.confidence() }} >= {{ rules.min_confidence | double }}
{% if rules.min_lift is not none %}
    AND {{ measures.lift(n) }} >= {{ rules.min_lift | double }}
{% endif %}
