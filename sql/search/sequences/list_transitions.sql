{# One row per event, block and word, with the `mask` of the items in the later steps of its sequence that
   form frequent `pairs` with it. It covers the sequences of the `suffixes`. #}
{% from 'macros/joins.sql' import make_build_side %}
{% from 'search/sequences/queries.sql' import add_blocks, add_previous_positions, collect_extensions %}
WITH needed_events AS MATERIALIZED (
    {{ add_previous_positions(events) }}
    WHERE sequence IN (SELECT sequence FROM {{ suffixes }}) AND item_index IN (SELECT unnest(item_indexes) FROM {{ pairs }})
),
{# A word has no bit after its last event. #}
words AS (
    SELECT sequence, word, max(position) AS last_position
    FROM needed_events
    WHERE item_index IN (SELECT item_index FROM {{ pairs }})
    GROUP BY sequence, word
),
masks AS (
    SELECT
        position, previous_position, item_index, words.word,
        coalesce(followers.mask, 0) & bit_or(CASE WHEN event.word = words.word THEN bit ELSE 0 END) OVER (
            PARTITION BY sequence, words.word ORDER BY position DESC RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS later_mask
    FROM needed_events AS event
    JOIN words USING (sequence)
    LEFT JOIN {{ make_build_side(collect_extensions(pairs)) }} AS followers ON followers.parent = item_index AND followers.word = words.word
    WHERE position <= last_position AND (event.word = words.word OR followers.mask IS NOT NULL)
    QUALIFY later_mask <> 0
)
{{ add_blocks('(SELECT * RENAME (later_mask AS mask) FROM masks)') }}
