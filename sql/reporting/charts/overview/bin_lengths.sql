{# A row is a length, with its number of itemsets. #}
SELECT len(items{{ ' || negated' if with_negated }})::VARCHAR AS label, count(*) AS row_count
FROM {{ result }}
GROUP BY 1
ORDER BY label::INTEGER ASC
