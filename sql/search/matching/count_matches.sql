{# One row per pattern, with the number or total weight of transactions that match it. #}
{% from 'search/tidsets/queries.sql' import count_support %}
SELECT unnest(pattern_ids) AS id, support_count
FROM (
    {{ count_support(words, weight_slices) | indent }}
)
JOIN {{ patterns }} USING (id)
