{# One row per distinct 2x2 table in `rules`, with the p-value of the one-sided Fisher test: the
   probability of at least this count if the two sides are independent. #}
{% from 'macros/groups.sql' import select_n %}
{% from 'patterns/macros/hypergeometric.sql' import add_log_p_value %}
{% set tables_sql = 'SELECT DISTINCT support_count, antecedent_count, consequent_count%s FROM %s' % (select_n(n), rules) %}
SELECT *, exp(log_p_value) AS p_value
FROM (
    {{ add_log_p_value(tables_sql, 'support_count', 'antecedent_count', 'consequent_count', n) | indent }}
)
