{# One row with whether the cells in `column_indexes` are left-aligned, are seldom equal within a row,
   and have a tenth of their repeated values in more than one column. #}
{% from 'macros/parsing.sql' import is_null_token %}
WITH baskets AS (
    SELECT
        list_transform(list_select(cells, {{ column_indexes }}), lambda cell: CASE WHEN NOT {{ is_null_token('cell') }} THEN cell END) AS items,
        list_count(items) AS item_count
    FROM {{ rows }}
),
repeated_values AS (
    SELECT count(*) > 1 AS is_shared
    FROM {{ distinct_values }}
    WHERE NOT is_null_token AND column_index IN {{ column_indexes }}
    GROUP BY coalesce(cast_number::VARCHAR, cell)
    HAVING sum(cell_count) > 1
)
SELECT
    bool_and(list_count(items[:item_count]) = item_count)
    AND avg((list_unique(items) < item_count)::INTEGER) < 0.1
    AND (SELECT avg(is_shared::INTEGER) >= 0.1 FROM repeated_values)
FROM baskets
