{# One row per transaction that contains a pattern, with its score. A DECIMAL sum does not depend on
   row order. #}
SELECT tid, sum(strength::DECIMAL(18, 15))::DOUBLE AS score
FROM (
    {{ matches_sql | indent }}
)
LEFT JOIN {{ patterns }} USING (id)
GROUP BY tid
