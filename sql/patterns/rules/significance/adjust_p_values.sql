{# One row per key and length, with its p-value and adjusted p-value. The product q = p H is
   computed from logarithms, since p can underflow where H overflows. For Holm and BH, the budget
   fractions 1 / H of all hypotheses sum to 1. #}
{% from 'patterns/macros/hypergeometric.sql' import round_p_value %}
{% set order = 'log_q ASC, length ASC, ' ~ key_columns | join(' ASC, ') ~ ' ASC' %}
{% set q = 'exp(least(log_q, 700))' %}
{% set partition = 'PARTITION BY group_index ' if group_columns else '' %}
WITH tested AS (
    SELECT *{{ ', log_p_value + log_weight AS log_q, rule_count * exp(-log_weight) AS fraction' if correction }}
    FROM {{ tests }}
    JOIN (
        {{ p_values_sql | indent(8) }}
    ) USING ({{ key_columns | join(', ') }})
{% if correction %}
    JOIN (
        SELECT length, log_weight{{ ', unnest(group_indexes) AS group_index' if group_columns }}
        FROM (
            VALUES {% for group_indexes, length, log_weight in log_weights %}({{ group_indexes if group_columns else 0 }}, {{ length }}, {{ log_weight | double }}){{ ', ' if not loop.last }}{% endfor %}

        ) AS weights(group_indexes, length, log_weight)
    ) AS weights USING ({{ (group_columns + ('length',)) | join(', ') }})
{% endif %}
)
SELECT
    {{ (key_columns + group_columns) | join(', ') }},
    length,
    log_p_value,
    {{ 'log_q' if correction else 'log_p_value' }} AS log_adjusted_p_value,
    {{ round_p_value('p_value') }} AS p_value,
    {{ round_p_value('least(adjusted, 1)') }} AS adjusted_p_value
FROM (
{% if correction == 'holm' %}
    {# The lower bound keeps the factor above the rounding error of the subtraction. #}
    SELECT *, max({{ q }} * greatest(1 - coalesce(rejected_fraction, 0), 1e-9)) OVER ({{ partition }}ORDER BY log_q ASC) AS adjusted
    FROM (
        SELECT *, sum(fraction) OVER ({{ partition }}ORDER BY {{ order }} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS rejected_fraction
        FROM tested
    )
{% elif correction == 'bh' %}
    SELECT *, min({{ q }} / rule_rank) OVER ({{ partition }}ORDER BY log_q DESC) AS adjusted
    FROM (SELECT *, (sum(rule_count) OVER ({{ partition }}ORDER BY log_q ASC))::DOUBLE AS rule_rank FROM tested)
{% else %}
    SELECT *, {{ q if correction else 'p_value' }} AS adjusted FROM tested
{% endif %}
)
