{# As test_splits.sql, by the Cochran-Mantel-Haenszel test. The p-value grows with the z-score. #}
{% import 'patterns/macros/mantel_haenszel.sql' as mantel_haenszel %}
SELECT id, expected_count, {{ mantel_haenszel.log_normal_cdf('z_score') | indent }} AS log_p_value
FROM (
    SELECT id, min(expected_count) AS expected_count, max({{ mantel_haenszel.z_score('support_count - expected_count') }}) AS z_score
    FROM (
        {{ splits_sql | indent(8) }}
    )
    GROUP BY id
)
