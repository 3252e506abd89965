{# A `position` has a sequence's number in its high 32 bits, and a step in its low bits. An item is a
   `bit` of a `word`. See search/sequences/index.py. #}
{% from 'macros/bits.sql' import WORD_BITS, bit_mask %}

{% macro get_sequence(position) -%}
({{ position }} >> 32)
{%- endmacro %}

{# Without a gap, an event is the next of its item after each position from `previous_position`. #}
{% macro add_previous_positions(events) -%}
SELECT *, lag(position, 1, sequence << 32) OVER (PARTITION BY sequence, item_index ORDER BY position ASC) AS previous_position FROM {{ events }}
{%- endmacro %}

{# One row per event and block of 256 positions in which it is the next of its item.
   Blocks bound the hash chains of a long sequence. #}
{% macro add_blocks(events) -%}
SELECT *, unnest(range(previous_position >> 8, ((position - 1) >> 8) + 1)) AS block FROM {{ events }}
{%- endmacro %}

{# Whether `event` is the first of the item of `node` after the position of `parent`. #}
{% macro is_next_event() -%}
event.block = parent.position >> 8 AND event.item_index = node.item_index
    AND event.previous_position <= parent.position AND event.position > parent.position
{%- endmacro %}

{% macro index_events(events) -%}
{{ add_blocks('(%s)' % add_previous_positions(events)) }}
{%- endmacro %}

{% macro is_first_event() -%}
event.previous_position & 4294967295 = 0 AND event.block = event.previous_position >> 8
{%- endmacro %}

{% macro select_items(items, min_count, exclusion_flag) -%}
SELECT item_value, item_index, support_count, search_rank // {{ WORD_BITS }} AS word, {{ bit_mask('search_rank') }} AS bit
FROM {{ items }}
WHERE support_count >= {{ min_count }}{{ ' AND NOT ' ~ exclusion_flag if exclusion_flag }}
{%- endmacro %}

{% macro number_sequences(occurrences, weights) -%}
SELECT row_number() OVER () AS sequence, tid, {{ 'weight' if weights else '1::BIGINT' }} AS weight
FROM {{ weights or '(SELECT DISTINCT tid FROM %s)' % occurrences }}
{%- endmacro %}

{# With a gap: one row per node and event that can follow one of its matches. #}
{% macro join_successors(projection, events) -%}
(
    SELECT successor.node, event.*
    FROM (SELECT node, unnest(range(position + 1, reach + 1)) AS position FROM {{ projection }}) AS successor
    JOIN {{ events }} AS event USING (position)
)
{%- endmacro %}

{# The nodes of level 1. Their parent and only subset is the empty pattern, with the id 0. #}
{% macro select_singletons(items) -%}
SELECT item_index::BIGINT AS id, 0::BIGINT AS parent, item_index, word, bit, [item_index] AS item_indexes, support_count, [parent] AS subsets
FROM {{ items }}
{%- endmacro %}

{# One row per parent and word, with the `mask` of the items that extend it to a node. #}
{% macro collect_extensions(nodes) -%}
SELECT parent, word, bit_or(bit) AS mask FROM {{ nodes }} GROUP BY parent, word
{%- endmacro %}

{# One row, with the `length` and the number of the candidates. Without their table, all pairs are. #}
{% macro count_candidates(nodes, candidates) -%}
SELECT
    max(len(item_indexes)) + 1 AS length,
    {{ '(SELECT coalesce(sum(bit_count(mask)), 0)::BIGINT FROM %s)' % candidates if candidates else 'count(*) * count(*)' }} AS support_count
FROM {{ nodes }}
HAVING count(*) > 0
{%- endmacro %}

{% macro are_shorter(length) -%}
max(len(item_indexes)) < {{ length }}
{%- endmacro %}

{# One row per item of a sequence, with the first and the last step that have it. #}
{% macro list_spans(events) -%}
SELECT sequence, item_index, weight, (min(position) & 4294967295)::INTEGER AS first_step, (max(position) & 4294967295)::INTEGER AS last_step
FROM {{ events }}
GROUP BY sequence, item_index, weight
{%- endmacro %}

{# The projection of the single items, whose ids are their item indexes. #}
{% macro project_singletons(transitions, suffixes) -%}
SELECT event.item_index::BIGINT AS node, position, word, mask, suffix.weight
FROM {{ transitions }} AS event
JOIN {{ suffixes }} AS suffix ON suffix.item_index = event.item_index AND suffix.sequence = {{ get_sequence('position') }}
WHERE {{ is_first_event() }}
{%- endmacro %}

{% macro select_extended_nodes(nodes, candidates) -%}
SELECT * FROM {{ nodes }}{% if candidates %} WHERE id IN (SELECT node FROM {{ candidates }}){% endif %}
{%- endmacro %}

{# The greatest number of steps at which one sequence has a new item. #}
{% macro count_first_occurrences(events) -%}
SELECT coalesce(max(step_count), 0)
FROM (SELECT count(DISTINCT first_step) AS step_count FROM ({{ list_spans(events) }}) GROUP BY sequence)
{%- endmacro %}

{% macro sum_sample_weights(sample) -%}
SELECT coalesce(sum(sample_weight), 0) FROM {{ sample }}
{%- endmacro %}
