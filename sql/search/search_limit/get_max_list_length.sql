{# One row, with the length of the longest list that `min_count` transactions have. Short lists are
   skipped, since they generate few patterns. #}
{% from 'macros/aggregates.sql' import count_transactions %}
SELECT coalesce(max(len(sorted_nodes)), 0)
FROM (
    SELECT list_sort(nodes, 'ASC') AS sorted_nodes
    FROM {{ lists }} AS source_row
    WHERE len(nodes) > 24
    GROUP BY sorted_nodes
    HAVING {{ count_transactions(aggregates) }} >= {{ min_count }}
)
