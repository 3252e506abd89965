{% from 'macros/groups.sql' import format_count %}
{% from 'macros/bits.sql' import count_items, expand_bits %}

{# The local `nodes` of a list level. With `projection`, each has the closure of its bit. #}
{% macro select_local_nodes(nodes, projection, bit_count) -%}
SELECT *, 0::BIGINT AS itemset, 0::BIGINT AS perfect_mask
FROM {{ nodes }}
{% if projection %}
JOIN (SELECT root, bit, bit_and(closure) AS closure FROM {{ expand_bits(projection, 'mask', bit_count) }} GROUP BY root, bit) USING (root, bit)
{% endif %}
WHERE bit <> 0
{%- endmacro %}

{% macro select_no_parents() -%}
SELECT 0::BIGINT AS root, 0::BIGINT AS itemset, 0::BIGINT AS mask, 0::BIGINT AS support_count WHERE false
{%- endmacro %}

{# Look-ahead pruning: the nodes that are frequent together with all their candidates. #}
{% macro select_complete_rows(projection, candidates, min_count, group_columns) -%}
SELECT *, mask AS bit, weight AS support_count
FROM (
    SELECT *
    FROM {{ projection }}
    {{ 'SEMI ' if not group_columns }}JOIN (SELECT {{ (['root', 'itemset', 'mask'] + group_columns) | join(', ') }} FROM {{ candidates }}) USING (root, itemset, mask)
    WHERE weight >= {{ format_count(min_count) }}
)
{%- endmacro %}

{% macro remove_complete_nodes(projection, complete_rows) -%}
SELECT * FROM {{ projection }} ANTI JOIN {{ complete_rows }} USING (root, itemset)
{%- endmacro %}

{# The nodes that had candidates. `mask` has those that are known to be frequent without a count. #}
{% macro select_parents(candidates, complete_rows) -%}
SELECT root, itemset, 0::BIGINT AS mask, support_count FROM {{ candidates }}
{% if complete_rows %}
UNION ALL
SELECT root, itemset, mask, NULL FROM {{ complete_rows }}
{% endif %}
{%- endmacro %}

{# The number of candidates of each length, as `support_count`. #}
{% macro count_candidates(candidates) -%}
SELECT {{ count_items('root', 'itemset') }} + 1 AS length, sum(bit_count(mask))::BIGINT AS support_count FROM {{ candidates }} GROUP BY length
{%- endmacro %}

{# One row per length, with its candidates and the itemsets that its `retained` rows stand for. Length 0
   has the rows of `nodes` and of `projection` instead. #}
{% macro summarize_level(candidate_counts, retained, nodes, projection, with_perfect_mask) -%}
SELECT length, sum(first_count), sum(second_count)
FROM (
    SELECT length, support_count AS first_count, 0 AS second_count FROM {{ candidate_counts }}
    UNION ALL SELECT {{ count_items('root', 'itemset | bit') }}, 0, {{ '1::BIGINT << least(bit_count(perfect_mask), 62)' if with_perfect_mask else 1 }} FROM {{ retained }}
    UNION ALL SELECT 0, 1, 0 FROM {{ nodes }}
    UNION ALL SELECT 0, 0, 1 FROM {{ projection }}
)
GROUP BY length
{%- endmacro %}

{# The number of candidates, and the length of the shortest node. Extendable nodes precede their
   other siblings. #}
{% macro compute_statistics(nodes) -%}
SELECT sum(extendable_count * (2 * child_count - extendable_count - 1)) // 2, min(length)
FROM (
    SELECT {{ count_items('root', 'itemset') }} + 1 AS length, count(*) AS child_count, sum(is_extendable::INTEGER) AS extendable_count
    FROM {{ nodes }}
    GROUP BY root, itemset
)
{%- endmacro %}

{% macro count_by_length(itemsets) -%}
SELECT {{ count_items('root', 'itemset | bit') }} AS length, count(*) FROM {{ itemsets }} GROUP BY length
{%- endmacro %}
