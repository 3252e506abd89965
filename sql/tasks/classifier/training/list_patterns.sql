{# One row per pattern of the model, with its weight and its counts in the training data. `targets`
   is none if each class has a margin. `class_sizes` has one element per margin. #}
{% from 'macros/labels.sql' import is_among %}
{% from 'macros/measures.sql' import safe_ratio, ratio %}
{% from 'tasks/scoring/macros/scorecard.sql' import match_pattern %}
WITH counts AS (
    SELECT class, generate_subscripts(counts, 1) AS id, unnest(counts) AS count
    FROM (
SELECT class, [
{% for pattern in scorecard.patterns %}
    count(CASE WHEN {{ match_pattern(scorecard, pattern) }} THEN 1 END),
{% endfor %}
]::BIGINT[] AS counts
FROM {{ training_rows }}
GROUP BY class
    )
),
pattern_counts AS (
    SELECT id, sum(count) FILTER (is_target)::BIGINT AS support_count, sum(count) FILTER (NOT is_target)::BIGINT AS other_count
    FROM (SELECT counts.*, {{ is_among(targets) if targets else 'class = classes[id]' }} AS is_target FROM counts, {{ terms }})
    GROUP BY id
)
SELECT
    id,
{% if not targets %}
    classes[id] AS class,
{% endif %}
    items[id] AS items,
    negated[id] AS negated,
    len(items[id] || negated[id])::INTEGER AS length,
    weights[id] AS weight,
    support_count,
    {{ ratio('support_count', 'class_size') }} AS support,
    other_count,
    {{ ratio('other_count', transaction_count ~ ' - class_size') }} AS other_support,
    {{ safe_ratio('support_count * (' ~ transaction_count ~ ' - class_size)', 'other_count * class_size') }} AS growth_rate
FROM (
    SELECT *, {{ class_sizes }}[{{ 1 if targets else 'list_position([' ~ scorecard.classes | map('literal') | join(', ') ~ '], classes[id])' }}] AS class_size
    FROM pattern_counts, {{ terms }}
)
ORDER BY id ASC
