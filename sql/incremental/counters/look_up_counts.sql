{# One row per candidate whose subsets are all nodes, and that may occur. `new_count` is NULL unless
   it follows from the cache. The candidate then `needs_recount`, or is certainly below `min_count`. #}
{% from 'incremental/macros.sql' import combine_keys, select_item_keys %}
{% from 'macros/items.sql' import index_columns %}
WITH item_keys AS MATERIALIZED ({{ select_item_keys(items) }}),
node_keys AS MATERIALIZED (
    SELECT *, key IN (SELECT key FROM {{ cache }} WHERE was_extended) AS was_extended
    FROM (SELECT item_index_1, {{ combine_keys(length - 1) }} AS key FROM {{ previous_nodes }}, item_keys)
),
candidates AS {{ 'NOT ' if length == 2 }}MATERIALIZED (
    SELECT candidate.* RENAME (support_count AS delta_count), {{ combine_keys(length) }} AS key
    FROM (
        {{ candidates_sql | indent(8) }}
    ) AS candidate, item_keys
),
pruned AS (
{% if length == 2 %}
    SELECT *, {% for i in (1, 2) %}item_index_{{ i }} IN (SELECT item_index_1 FROM node_keys WHERE was_extended){{ ' AND ' if loop.first }}{% endfor %} AS was_candidate
    FROM candidates
{% else %}
    SELECT *
    FROM candidates
    JOIN (
        SELECT id, bool_and(subset.was_extended) AS was_candidate
        FROM (SELECT id, xor(key, item_keys[omitted_item]) AS key FROM (SELECT id, key, unnest([{{ index_columns(length) }}]) AS omitted_item FROM candidates), item_keys)
        JOIN node_keys AS subset USING (key)
        GROUP BY id
        HAVING count(*) = {{ length }}
    ) USING (id)
{% endif %}
)
SELECT row_number() OVER () AS id, * EXCLUDE (id, key)
FROM (
    SELECT
        pruned.*,
        {# With a cache threshold of 1, an uncached candidate had the count 0. #}
        {{ 'coalesce(cached.support_count, CASE WHEN was_candidate THEN 0 END)' if cache_min_count == 1 else 'cached.support_count' }} + delta_count AS new_count,
        new_count IS NULL AND NOT (was_candidate AND {{ cache_min_count }} + delta_count <= {{ min_count }}) AS needs_recount
    FROM pruned
    LEFT JOIN (SELECT key, support_count FROM {{ cache }} WHERE NOT was_extended) AS cached USING (key)
)
{% if min_count %}
WHERE new_count > 0 OR needs_recount OR delta_count > 0
{% endif %}
