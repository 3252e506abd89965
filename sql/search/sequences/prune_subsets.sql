{# The subset prune. One row per node and word, whose `mask` retains the items that extend every
   subset. With a gap, a pattern can be more frequent than a subset, so there is no prune. #}
SELECT node, word, common_mask AS mask
FROM (
    SELECT node, candidate.word, bit_and(subset.mask) AS common_mask
    FROM (SELECT node, word, len(subsets) AS subset_count, unnest(subsets) AS subset_id FROM {{ candidates }}) AS candidate
    JOIN {{ extensions }} AS subset ON subset.parent = candidate.subset_id AND subset.word = candidate.word
    GROUP BY node, candidate.word
    HAVING count(*) = max(subset_count) AND common_mask <> 0
)
