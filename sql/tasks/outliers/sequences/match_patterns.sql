{# One row per `tid` that stands for equal sequences, and pattern that it contains. A NULL `tid`
   stands for the empty sequence. `items` has the item itself if training never saw it. #}
{% from 'macros/normalization.sql' import fold_text %}
{% macro get_key(text) %}({{ fold_text(text) if fold_case else text }}) COLLATE C{% endmacro %}
WITH items AS MATERIALIZED (
    SELECT item_value, {{ get_key('item_value::VARCHAR') }} AS key FROM {{ item_counts }}
),
spans AS MATERIALIZED (
    SELECT tid, key, min(item_value::VARCHAR) AS item, min(step) AS first_step, max(step) AS last_step
    FROM {{ occurrences }}
    JOIN items USING (item_value)
    WHERE tid IN (SELECT sequence_tid FROM {{ members }})
    GROUP BY tid, key
),
patterns AS MATERIALIZED (
    SELECT id, {{ get_key('items[1]') }} AS first_key, {{ get_key('items[2]') }} AS second_key, {{ get_key('negated[1]') }} AS absent_key
    FROM {{ weights }}
    WHERE items <> [{{ unseen_item | literal }}]
)
SELECT tid, id, NULL AS unseen_item FROM spans JOIN patterns ON first_key = key WHERE second_key IS NULL AND absent_key IS NULL
UNION ALL
SELECT tid, id, NULL
FROM spans AS first
JOIN spans AS second USING (tid)
JOIN patterns ON first_key = first.key AND second_key = second.key
WHERE first.first_step < second.last_step
UNION ALL
SELECT tid, id, NULL
FROM (
    SELECT tid, id, absent_key FROM spans JOIN patterns ON first_key = key WHERE absent_key IS NOT NULL
    UNION ALL
    SELECT sequence_tid, id, absent_key FROM (SELECT DISTINCT sequence_tid FROM {{ members }}), patterns WHERE first_key IS NULL
) AS candidate
WHERE NOT EXISTS (FROM spans WHERE spans.tid = candidate.tid AND key = absent_key)
UNION ALL
SELECT tid, id, item
FROM spans, {{ weights }}
WHERE items = [{{ unseen_item | literal }}] AND key NOT IN (SELECT {{ get_key('item') }} FROM {{ values }})
