{# One row per itemset of two or more items, with the least expected count and the greatest p-value
   of its splits. #}
{% from 'patterns/surprise/queries.sql' import test_splits %}
SELECT id, min(expected_count) AS expected_count{{ ', max(log_p_value) AS log_p_value' if has_p_values }}
FROM (
    {{ test_splits('SELECT * FROM %s' % splits, n, has_p_values) | indent }}
)
GROUP BY id
