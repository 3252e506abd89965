{# One row per item that is a variant of a more frequent `canonical_value`, or that differs from a
   `similar_value` only in accents or a trailing period. #}
{% from 'sources/queries.sql' import count_items %}
{% from 'macros/normalization.sql' import fold_text %}
SELECT item_value, canonical_value, similar_value
FROM (
    SELECT
        item_value,
        first_value(item_value) OVER (PARTITION BY key ORDER BY count DESC, item_value = upper(item_value) ASC, item_value ASC) AS canonical_value,
        first_value(item_value) OVER (PARTITION BY rtrim(strip_accents(key), '.') ORDER BY count DESC, item_value = upper(item_value) ASC, item_value ASC) AS similar_value
    FROM (SELECT item_value, support_count AS count, {{ fold_text('item_value') }} AS key FROM ({{ count_items(occurrences, weights) }}))
)
WHERE item_value <> canonical_value OR item_value <> similar_value
