{# One row per itemset, with its `closure_candidates` whose bitmaps do not include its own. #}
{% from 'search/tidsets/queries.sql' import unnest_bitmaps %}
SELECT id, list(DISTINCT candidate.item_index) AS rejected_indexes
FROM (
    SELECT id, word, bits, unnest(closure_candidates) AS item_index
    FROM (
        {{ words | indent(8) }}
    )
    JOIN {{ itemsets }} USING (id)
) AS candidate
LEFT JOIN ({{ unnest_bitmaps(tidsets) }}) AS tidset USING (item_index, word)
WHERE candidate.bits & ~coalesce(tidset.bits, 0) <> 0
GROUP BY id
