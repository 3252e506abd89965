{# The projection without a gap. One row per node, sequence and word, with the `position` at which its
   earliest match ends, and the `mask` of its candidates after that.

   DuckDB underestimates an inner join with these conditions, and would build a hash table on its rows.
   The outer joins, with a filter that accepts NULL, keep their order and build on the `transitions`. #}
{% from 'search/sequences/queries.sql' import is_next_event %}
SELECT node.id AS node, event.position, event.word, event.mask & node.mask AS mask, parent.weight
FROM {{ projection }} AS parent
LEFT JOIN (
    SELECT nodes.*, candidate.word AS candidate_word, mask FROM {{ nodes }} AS nodes JOIN {{ candidates }} AS candidate ON candidate.node = nodes.id
) AS node ON node.parent = parent.node AND node.word = parent.word AND parent.mask & node.bit <> 0
LEFT JOIN {{ transitions }} AS event ON {{ is_next_event() }} AND event.word = node.candidate_word
WHERE coalesce(event.mask & node.mask, 0) <> 0
