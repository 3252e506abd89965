{# One row per candidate whose rule has a p-value below `max_p_value`. #}
{% from 'macros/groups.sql' import select_n %}
{% from 'patterns/macros/hypergeometric.sql' import round_p_value %}
SELECT *
FROM {{ rules }}
SEMI JOIN (
    SELECT *
    FROM (
        {{ p_values_sql | indent(8) }}
    )
    WHERE {{ round_p_value('p_value') }} < {{ max_p_value | double }}
) USING (support_count, antecedent_count, consequent_count{{ select_n(n) }})
