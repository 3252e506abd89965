{# One row per transaction, with its `stratum_index`, which is 0 if it has no value, and its `weight`.
   `min_value` and `max_value` differ if its rows disagree. #}
{% from 'macros/labels.sql' import label_key %}
WITH stratum_texts AS MATERIALIZED (
    SELECT DISTINCT {{ tid_column }} AS tid, stratum FROM {{ rows }} WHERE {{ tid_column }} IS NOT NULL
),
variants AS (
    SELECT stratum, dense_rank() OVER (ORDER BY key ASC)::INTEGER AS stratum_index, min(stratum) OVER (PARTITION BY key) AS value
    FROM (SELECT stratum, {{ label_key('stratum', column) | indent }} AS key FROM stratum_texts WHERE stratum IS NOT NULL GROUP BY stratum)
)
SELECT tid, coalesce(min(stratum_index), 0) AS stratum_index, min(value) AS min_value, max(value) AS max_value, {{ 'min(weight)' if has_weights else 1 }} AS weight
FROM stratum_texts
LEFT JOIN variants USING (stratum)
{% if members %}
JOIN {{ members }} USING (tid)
{% endif %}
GROUP BY tid
