{# One row per column in which two texts parse to the same value, with one such pair. #}
SELECT column_index, min(pair)
FROM (
    SELECT column_index, [min(cell), max(cell)] AS pair
    FROM {{ distinct_values }}
    JOIN (SELECT unnest({{ column_indexes }}) AS column_index, unnest({{ parsed_columns }}) AS parsed_column) USING (column_index)
    GROUP BY column_index, CASE parsed_column{% for parsed_column in parsed_columns | unique %} WHEN '{{ parsed_column }}' THEN coalesce({{ parsed_column }}::VARCHAR, cell){% endfor %} END
    HAVING count(*) > 1
)
GROUP BY column_index
ORDER BY column_index ASC
