{# The rows of `query` in scan order. row_number() OVER () follows that order regardless of
   preserve_insertion_order, and CREATE TABLE AS keeps an explicit ORDER BY. #}
SELECT *
FROM (
{{ query }}
)
ORDER BY row_number() OVER () ASC
