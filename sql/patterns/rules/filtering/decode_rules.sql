{# One row per rule of the result, with its item values and measures. #}
{% import 'macros/measures.sql' as measures %}
WITH rule AS NOT MATERIALIZED (
    {{ rules_sql | indent }}
),
sides AS MATERIALIZED (
    SELECT id, items{{ ', negated' if has_negation }}
    FROM (
        {{ sides_sql | indent(8) }}
    )
{% if filters_sides %}
    WHERE id IN (SELECT unnest([antecedent, consequent]) FROM rule)
{% endif %}
)
SELECT
    rule.id,
{% for side in ('antecedent', 'consequent') %}
    {{ side }}.items AS {{ side }},
{% if has_negation %}
    {{ side }}.negated AS {{ side }}_negated,
{% endif %}
{% endfor %}
    rule.length,
    {{ measures.rule_columns(n) }}{% for name in measure_columns %},
    {{ name if name == 'improvement' or name.endswith('p_value') else measures[name](n) }} AS {{ name }}{% endfor %}

FROM rule
JOIN sides AS antecedent ON antecedent.id = rule.antecedent
JOIN sides AS consequent ON consequent.id = rule.consequent
