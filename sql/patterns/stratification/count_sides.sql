{# One row per side and stratum in which it occurs, with its count and the size of the stratum. #}
{% from 'search/tidsets/queries.sql' import count_bits %}
WITH stratum_words AS MATERIALIZED (
    SELECT *
    FROM (SELECT word, stratum_index, bit_or(bit_mask) AS bits FROM {{ transaction_bits }} GROUP BY word, stratum_index)
{% if weight_slices %}
    JOIN {{ weight_slices }} USING (word)
{% endif %}
)
SELECT id, stratum_index, side_count::DOUBLE AS side_count, stratum_size::DOUBLE AS stratum_size
FROM (
    SELECT id, stratum_index, {{ count_bits(weight_slices) }} AS side_count
    FROM (
        {{ words_sql | indent(8) }}
    )
    JOIN (SELECT * EXCLUDE (bits) FROM stratum_words) USING (word)
    GROUP BY id, stratum_index
)
JOIN (SELECT stratum_index, {{ count_bits(weight_slices) }} AS stratum_size FROM stratum_words GROUP BY stratum_index) USING (stratum_index)
