{# One row per rule, with the p-value of the Cochran-Mantel-Haenszel test of its upper tail. #}
{% import 'patterns/macros/mantel_haenszel.sql' as mantel_haenszel %}
SELECT id, exp(log_p_value) AS p_value, log_p_value
FROM (
    SELECT id, {{ mantel_haenszel.log_normal_cdf('z_score') | indent(8) }} AS log_p_value
    FROM (
        SELECT id, {{ mantel_haenszel.z_score('expected_count - support_count') | indent(12) }} AS z_score
        FROM (
            {{ splits_sql | indent(12) }}
        )
    )
)
