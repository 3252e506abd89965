{# A row is one of the first `limit` of `rows`, taken in turn in their own order and by `measure`.
   Its new `raremine_rank` is its priority for a diagram. #}
WITH priorities AS (
    SELECT raremine_rank, min(priority) AS priority
    FROM (
        SELECT raremine_rank, raremine_rank AS priority FROM {{ rows }} WHERE raremine_rank <= {{ limit }}
        UNION ALL
        SELECT raremine_rank, row_number() OVER (ORDER BY measure DESC NULLS LAST, raremine_rank ASC)
        FROM (SELECT raremine_rank, {{ measure }} AS measure FROM {{ rows }} ORDER BY measure DESC NULLS LAST, raremine_rank ASC LIMIT {{ limit }})
    )
    GROUP BY raremine_rank
)
SELECT row_number() OVER (ORDER BY priority ASC, raremine_rank ASC) AS raremine_rank, result_row.* EXCLUDE (raremine_rank)
FROM {{ rows }} AS result_row
JOIN priorities USING (raremine_rank)
ORDER BY 1 ASC
LIMIT {{ limit }}
