{# One row per pattern and word of the bitmap of the transactions that match it. #}
{% from 'search/tidsets/queries.sql' import unnest_bitmaps %}
WITH positive_words AS (
    SELECT * FROM {{ positive_words }}
{% if has_all_negated_pattern %}
    UNION ALL
    SELECT id, word, bits
    FROM {{ patterns }}, (SELECT word, bit_or(bit_mask) AS bits FROM {{ baskets }} GROUP BY word)
    WHERE len(item_indexes) = 0
{% endif %}
)
{% if max_negated == 1 %}
SELECT id, word, positive.bits & ~coalesce(tidset.bits, 0) AS bits
FROM (SELECT id, word, bits, item_index FROM positive_words LEFT JOIN (SELECT id, negated_indexes[1] AS item_index FROM {{ patterns }}) USING (id)) AS positive
LEFT JOIN ({{ unnest_bitmaps(tidsets) }}) AS tidset USING (item_index, word)
{% elif max_negated %}
SELECT id, word, any_value(positive.bits) & ~coalesce(bit_or(tidset.bits), 0) AS bits
FROM (SELECT id, word, bits, unnest(CASE WHEN len(negated_indexes) > 0 THEN negated_indexes ELSE [NULL] END) AS item_index FROM positive_words JOIN {{ patterns }} USING (id)) AS positive
LEFT JOIN ({{ unnest_bitmaps(tidsets) }}) AS tidset USING (item_index, word)
GROUP BY id, word
{% else %}
SELECT * FROM positive_words
{% endif %}
