{# One row per node and `position` at which a match of it ends. `parent_ends` has those of the parents.

   Without a gap, only a sequence's earliest match has a row, since all that follows another match
   follows it too. With a gap, each match has one, and its `reach` stops at the next, so that no event
   follows a node twice. #}
{% from 'search/sequences/queries.sql' import is_first_event, is_next_event, join_successors %}
{% if has_gap %}
SELECT node.id AS node, position, least(reach, lead(position) OVER (PARTITION BY node.id ORDER BY position ASC)) AS reach
FROM {{ join_successors(parent_ends, events) if parent_ends else events }} AS event
JOIN {{ nodes }} AS node ON node.item_index = event.item_index{{ ' AND node.parent = event.node' if parent_ends }}
{% elif parent_ends %}
SELECT node.id AS node, event.position
FROM {{ parent_ends }} AS parent
JOIN {{ nodes }} AS node ON node.parent = parent.node
LEFT JOIN {{ events }} AS event ON {{ is_next_event() }}
WHERE event.position IS NOT NULL
{% else %}
SELECT node.id AS node, position
FROM {{ events }} AS event
JOIN {{ nodes }} AS node USING (item_index)
WHERE {{ is_first_event() }}
{% endif %}
