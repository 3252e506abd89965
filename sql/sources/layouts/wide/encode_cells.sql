{# One row per column, raw text and item that the text produces. $1 to $5 have one element per column. #}
{% from 'macros/encodings.sql' import encode_cell %}
WITH column_parameters AS MATERIALIZED (
    SELECT
        unnest($1::INTEGER[]) AS column_index,
        unnest($2::INTEGER[]) AS group_index,
        unnest($3::VARCHAR[]) AS name,
        unnest($4::DOUBLE[][]) AS edges,
        unnest($5::VARCHAR[][]) AS intervals
)
SELECT column_index, unnest(raw_texts) AS raw_text, item_value COLLATE C AS item_value
FROM (
{% for encoding in encodings %}
    SELECT column_index, raw_texts, unnest({{ encode_cell('cell', encoding, 'name', 'edges', 'intervals') }}) AS item_value
    FROM {{ distinct_values }}
    JOIN (SELECT * FROM column_parameters WHERE group_index = {{ loop.index0 }}) USING (column_index)
{% if not loop.last %}
    UNION ALL
{% endif %}
{% endfor %}
)
WHERE item_value IS NOT NULL
