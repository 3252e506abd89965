{# One row per row of a sparse matrix, with its `other_columns` and a list of its entries. An item is
   a column's index, or its name in $1. #}
SELECT * EXCLUDE (raremine_row_index)
FROM {{ other_columns ~ ' POSITIONAL JOIN ' if other_columns }}(SELECT range AS raremine_row_index FROM range({{ row_count }}))
LEFT JOIN (
    SELECT row_index AS raremine_row_index, list({{ 'name' if has_names else 'column_index::BIGINT' }}) AS {{ name | identifier }}
    FROM {{ entries }}
{% if has_names %}
    JOIN (SELECT unnest($1::VARCHAR[]) AS name, generate_subscripts($1::VARCHAR[], 1) - 1 AS column_index) USING (column_index)
{% endif %}
    GROUP BY row_index
) USING (raremine_row_index)
ORDER BY raremine_row_index ASC
