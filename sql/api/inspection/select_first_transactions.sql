{# A row is one of the first transactions, with its items. #}
SELECT coalesce(list(item_value ORDER BY item_value ASC) FILTER (item_value IS NOT NULL), [])
FROM {{ occurrences }}
WHERE tid IN (SELECT DISTINCT tid FROM {{ occurrences }} ORDER BY {{ 'TRY_CAST(tid::VARCHAR AS DOUBLE) ASC, ' if is_text_key }}tid ASC LIMIT {{ limit }})
GROUP BY tid
ORDER BY {{ 'TRY_CAST(tid::VARCHAR AS DOUBLE) ASC, ' if is_text_key }}tid ASC
