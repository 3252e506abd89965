{# One row per frequent candidate. `min_counts` is by length, and its last entry applies to all further lengths. #}
SELECT *
FROM (
    {{ candidates_sql | indent }}
)
{% if min_counts | length == 1 %}
WHERE support_count >= {{ min_counts[0] }}
{% else %}
WHERE support_count >= [{{ min_counts | join(', ') }}][least(length, {{ min_counts | length }})]
{% endif %}
