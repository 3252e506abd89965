{# A row is one of 40 bins of outlier scores, with its number of transactions. #}
SELECT (least(floor(score / width), 39) + 0.5) * width AS center, width, count(*) AS row_count
FROM {{ result }}, (SELECT coalesce(nullif(max(score), 0), 1) / 40 AS width FROM {{ result }})
GROUP BY ALL
ORDER BY center ASC
