{# A row is a bin of support counts, with its number of itemsets. The bin edges are 1, 2, 5, 10, 20 and so on. #}
SELECT CASE WHEN min_count = max_count THEN format('{:,}', min_count) ELSE format('{:,} to {:,}', min_count, max_count) END AS label, row_count
FROM (
    SELECT min(support_count) AS min_count, max(support_count) AS max_count, sum(row_count)::BIGINT AS row_count
    FROM (SELECT support_count, count(*) AS row_count FROM {{ result }} WHERE support_count IS NOT NULL GROUP BY 1)
    GROUP BY
        length(support_count::VARCHAR),
        len([1 FOR digit IN ['1', '2', '5'] IF support_count::VARCHAR >= digit])
)
ORDER BY min_count ASC
