{# A row is a transaction, with its rank as its id, and its patterns by descending weight. #}
WITH ranked AS MATERIALIZED (
    SELECT row_number() OVER (ORDER BY coalesce(scaled_weight, 0) DESC{% for _ in key_names %}, key_{{ loop.index }} ASC{% endfor %}) AS id, *
    FROM (
        {{ transaction_keys | indent(8) }}
    )
    LEFT JOIN (
        SELECT tid, sum(scaled_weight) AS scaled_weight, count(*) AS pattern_count FROM {{ matches }} JOIN {{ patterns }} USING (id) GROUP BY tid
    ) USING (tid)
{% if top_k %}
    QUALIFY id <= {{ top_k }}
{% endif %}
)
SELECT
    ranked.id,
{% for name in key_names %}
    ranked.key_{{ loop.index }} AS {{ name | identifier }},
{% endfor %}
    coalesce(ranked.scaled_weight, 0) / 720720e3 AS score,
    coalesce(ranked.pattern_count, 0) AS pattern_count,
    coalesce(list_select((SELECT list(items ORDER BY id ASC) FROM {{ patterns }}), ids), []) AS patterns
{# Sorted before the items are added, since a sort would copy them. #}
FROM (
    SELECT *
    FROM ranked
    LEFT JOIN (SELECT tid, list_sort(list(id::INTEGER), 'ASC') AS ids FROM {{ matches }} SEMI JOIN ranked USING (tid) GROUP BY tid) USING (tid)
    ORDER BY id ASC
) AS ranked
