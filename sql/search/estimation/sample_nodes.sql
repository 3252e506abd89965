{# One row per classified candidate, which stands for `sample_weight` candidates of the full search.
   Each stratum of similar counts extends a few nodes, with a probability in proportion to their
   weight and the square of their number of candidates.

   `candidate_share` is the number of next candidates that need a row, and of whose two nodes this
   one has the lower count. On lists, `max_absent_count` candidates of a node need a row even if
   they never occur. The others count as expected under independence, times `occurring_weight`.

   A node is not extended once the search needs `sampling.max_weight` rows. `used_weight` has the
   rows so far, or with `sampling.is_by_minimum`, those that remain at a minimum of the node's count. #}
{% from 'macros/bits.sql' import WORD_BITS %}
{% set parent = 'root, itemset' if is_bitmask else 'parent' %}
{% set position = 'bit' if is_bitmask else 'sibling_index' %}
{% set level = '(PARTITION BY is_node, length%s)' % (' ORDER BY support_count DESC' if sampling.is_by_minimum else '') %}
{% set stratum = '(PARTITION BY is_node, length, stratum)' %}
{% set by_count = '(PARTITION BY is_node, %s ORDER BY support_count DESC, %s ASC)' % (parent, position) %}
SELECT
    * EXCLUDE (is_extendable),
    is_node AS is_real_node,
    parent_support_count AS parent_count,
    coalesce(parent_perfect_count, 0) + (length > 1 AND support_count = parent_support_count)::INTEGER AS perfect_count,
    greatest(used_weight, next_weight) <= {{ sampling.max_weight }} AND abs(hash({{ parent }}, {{ position }}, support_count) % 1000003) < 1000003 * probability AS is_extendable,
    sample_weight / greatest(probability, 1e-12) AS child_weight
FROM (
    SELECT
        *,
        coalesce(parent_used_weight, 0) + sum(sample_weight{{ ' * (1 + candidate_share)' if sampling.is_by_minimum }}) OVER {{ level }} AS used_weight,
        sum(sample_weight * candidate_share) OVER {{ level }} AS next_weight,
{% if is_complete %}
        sign(candidate_count) AS probability
{% else %}
        {# The sample of a stratum has up to 4,000 candidates, which occur up to 200,000 times. #}
        least(
            greatest(least(4000, 200000 / (support_count / {{ target_weight }} + 1)) / avg(greatest(candidate_count, 1)) OVER {{ stratum }}, 3)
                * sample_weight * pow(candidate_count, 2) / greatest(sum(sample_weight * pow(candidate_count, 2)) OVER {{ stratum }}, 1),
            1
        ) AS probability
{% endif %}
    FROM (
        SELECT
            *,
            coalesce(parent_child_weight, 1e0) AS sample_weight,
            {# The odds separate counts near 0, and also those near the number of transactions. #}
            floor(5 * log2((support_count + {{ target_weight }}) / ({{ transaction_count }} - support_count + {{ target_weight }}))) AS stratum,
            CASE WHEN is_node AND is_extendable THEN later_count ELSE 0 END AS candidate_count,
            CASE
                WHEN NOT is_extendable THEN 0
                WHEN count_rank < {{ WORD_BITS }} THEN count_rank
                ELSE greatest(least(count_rank, {{ max_absent_count }}), least(count_rank, pair_count) * {{ occurring_weight | double }})
            END::DOUBLE AS candidate_share
        FROM (
            SELECT
                *,
                row_number() OVER (PARTITION BY is_node, {{ parent }} ORDER BY {{ position }} ASC) - 1 AS later_count,
                row_number() OVER {{ by_count }} - 1 AS count_rank,
                sum(support_count / parent_support_count) OVER {{ by_count }} * support_count / {{ target_weight }} AS pair_count
            FROM (
                {{ candidates | indent(16) }}
            )
        )
    )
)
