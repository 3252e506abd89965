{# One row per transaction, with a weight that gives every class the same total. Weights are integers,
   so that their sum does not depend on the order. #}
(
    SELECT *, {{ 1024 * cells.row_count }} // size AS weight
    FROM {{ cells }}
    JOIN (SELECT class, count(*) AS size FROM {{ members }} GROUP BY class) USING (class)
)
