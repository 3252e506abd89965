{# One row with the median score of the transactions in `classes`, or the mean if the median is 0. #}
{% from 'macros/labels.sql' import is_among %}
SELECT coalesce(nullif(median(coalesce(score, 0)), 0), nullif(favg(coalesce(score, 0)), 0), 1)
FROM {{ members }}
LEFT JOIN (
    {{ scores_sql | indent }}
) USING (tid)
WHERE {{ is_among(classes) }}
