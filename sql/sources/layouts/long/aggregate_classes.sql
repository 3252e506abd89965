{# One row per transaction, with its minimum `class` and its `max_class`, which are NULL without a label. #}
SELECT tid, min(variants.class) AS class, max(variants.class) AS max_class
FROM {{ occurrences }} AS occurrence
LEFT JOIN {{ variants }} AS variants ON variants.label_text = occurrence.class
WHERE tid IS NOT NULL
GROUP BY tid
