{# One row per length, with the numbers of its candidates, retained candidates and nodes. #}
SELECT length, candidate_count, coalesce(retained_count, 0), coalesce(node_count, 0)
FROM (SELECT length, support_count AS candidate_count FROM {{ candidate_counts }})
LEFT JOIN (
    SELECT len(item_indexes) AS length, count(*) AS retained_count, count(*) FILTER (support_count >= {{ min_count }}) AS node_count
    FROM {{ retained }}
    GROUP BY length
) USING (length)
ORDER BY length ASC
