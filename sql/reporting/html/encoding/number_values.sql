{# A row is a distinct value of the column `name`, with its code from 0 in the order of its type. #}
SELECT name, (row_number() OVER (ORDER BY any_value(cell) ASC NULLS LAST, name ASC) - 1)::INTEGER AS code
FROM (SELECT result_row.{{ name | identifier }} AS cell, result_row.{{ name | identifier }}::VARCHAR COLLATE C AS name FROM {{ rows }} AS result_row)
GROUP BY name
