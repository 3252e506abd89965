{# One row with the number of negated items that reach `min_count`, and the first 30 of them. The
   most frequent items come first, since their absence is the most informative. #}
SELECT count(*), coalesce(list(item_value ORDER BY support_count ASC, item_index ASC)[:30], [])
FROM {{ items }}
WHERE is_negated AND support_count >= {{ min_count }}
