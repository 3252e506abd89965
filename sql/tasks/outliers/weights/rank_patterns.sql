{# One row per pattern of an outlier model, with its rank by weight as its id. #}
SELECT
    row_number() OVER (ORDER BY weight DESC, items ASC, negated ASC) AS id,
    items,
    negated,
    (len(items) + len(negated))::INTEGER AS length,
    weight,
    support_count::BIGINT AS support_count
FROM (
{% for query in queries %}
    ({{ query }}){{ ' UNION ALL' if not loop.last }}
{% endfor %}
)
WHERE weight > 0 AND {{ constraint_sql }}
ORDER BY id ASC
