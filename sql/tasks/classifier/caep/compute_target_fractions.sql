{# One row per transaction, with the target's score as a fraction of both scores. `score_queries` and
   `median_scores` list the target and then the background. #}
{% from 'macros/labels.sql' import is_among %}
SELECT coalesce(score_1 / nullif(score_1 + score_2, 0), 0) AS score, is_target, 1 AS weight
FROM (
    SELECT
{% for median_score in median_scores %}
        coalesce(scores_{{ loop.index }}.score, 0) / {{ median_score | double }} AS score_{{ loop.index }},
{% endfor %}
        {{ is_among(targets) }} AS is_target
    FROM {{ members }}
{% for query in score_queries %}
    LEFT JOIN (
        {{ query | indent(8) }}
    ) AS scores_{{ loop.index }} USING (tid)
{% endfor %}
)
