{# One row per itemset and nonzero word of the AND of its items' bitmaps, rarest item first. The
   second item eliminates most words, so itemsets with the same first two items share that join.
   Each join hashes only the bitmaps that it needs. LEFT JOINs fix the join order. #}
{% from 'search/tidsets/queries.sql' import unnest_bitmaps %}
{% macro select_bitmaps(i) %}({{ unnest_bitmaps(tidsets) }} WHERE item_index IN (SELECT item_index_{{ i }} FROM itemset)){% endmacro %}
{% macro intersect_item(prefixes, i) -%}
{% set intersection = 'prefix.bits & coalesce(tidset.bits, -(prefix.item_index_%d IS NULL)::BIGINT)' % i %}
SELECT prefix.* REPLACE ({{ intersection }} AS bits)
    FROM {{ prefixes }} AS prefix
    LEFT JOIN {{ select_bitmaps(i) }} AS tidset ON tidset.item_index = prefix.item_index_{{ i }} AND tidset.word = prefix.word
    WHERE {{ intersection }} <> 0
{%- endmacro %}
WITH sorted_itemsets AS {{ 'NOT ' if not has_longer_itemsets }}MATERIALIZED (
    SELECT id, list_select(item_indexes, list_grade_up(list_select(search_rank_at, item_indexes), 'DESC')) AS item_indexes
    FROM {{ itemsets }}, {{ rank_lookup }}
),
itemset AS MATERIALIZED (
    SELECT id, len(item_indexes) > {{ join_count }} AS is_longer{% for i in range(1, join_count + 1) %}, item_indexes[{{ i }}] AS item_index_{{ i }}{% endfor %}

    FROM sorted_itemsets
),
prefixes_1 AS (
    SELECT pair.*, tidset.word, tidset.bits
    FROM (SELECT DISTINCT item_index_1, item_index_2 FROM itemset) AS pair
    LEFT JOIN {{ select_bitmaps(1) }} AS tidset ON tidset.item_index = pair.item_index_1
),
pairs AS (
    {{ intersect_item('prefixes_1', 2) }}
),
prefixes_2 AS (
    SELECT itemset.*, word, bits
    FROM pairs
    JOIN itemset ON itemset.item_index_1 = pairs.item_index_1 AND itemset.item_index_2 IS NOT DISTINCT FROM pairs.item_index_2
){% for i in range(3, join_count + 1) %},
prefixes_{{ i }} AS (
    {{ intersect_item('prefixes_%d' % (i - 1), i) }}
){% endfor %}

SELECT id, word, bits FROM prefixes_{{ join_count }} WHERE NOT is_longer
{% if has_longer_itemsets %}
UNION ALL
SELECT prefix.id, prefix.word, bit_and(prefix.bits & coalesce(tidset.bits, 0)) AS all_bits
FROM (
    SELECT id, word, bits, unnest(item_indexes[{{ join_count + 1 }}:]) AS item_index
    FROM prefixes_{{ join_count }}
    JOIN sorted_itemsets USING (id)
    WHERE is_longer
) AS prefix
LEFT JOIN ({{ unnest_bitmaps(tidsets) }}) AS tidset USING (item_index, word)
GROUP BY prefix.id, prefix.word
HAVING all_bits <> 0
{% endif %}
