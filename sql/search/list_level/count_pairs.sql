{# The support count on lists. One row per candidate of a wide node, with the number of lists that
   contain both its node and its sibling. See search/pair_partitioning.py.

   `include_zero` adds one row per candidate, which must not count. #}
{% from 'search/list_level/queries.sql' import unnest_pairs %}
{% from 'macros/aggregates.sql' import count_transactions, merge_aggregates, aggregate_columns, weight_column %}
{% set is_weighted = aggregates and aggregates.is_weighted %}
{# The modulo changes no value, but gives DuckDB the range that a perfect hash table needs. #}
{% macro bound_key(key, end) %}{{ '(%s)::USMALLINT %% %d::USMALLINT' % (key, end) if is_perfect_hash else key }}{% endmacro %}
{# Inside CASE, the test stays a mark join, whose hash table the planner cannot move to the lists. #}
{% set is_wide = 'CASE WHEN node IN (SELECT node FROM wide_nodes) THEN true END' %}
WITH wide_nodes AS MATERIALIZED (SELECT id AS node, sibling_index FROM {{ nodes }} WHERE is_wide)
{% for start, end in ranges %}
{% set in_range = 'node >= %d AND node < %d' % (start, end) %}
{% set node_key = ', %s AS node_key' % bound_key('node - %d' % start, end - start) %}
SELECT node_key::INTEGER + {{ start }} AS node, sibling_key::INTEGER AS sibling, {{ count_transactions(aggregates) }}{{ ' - 1' if include_zero and not is_weighted }} AS support_count{{ merge_aggregates(aggregates) }}
FROM (
    SELECT *, {{ bound_key('sibling', end) }} AS sibling_key
    FROM (
        {{ unnest_pairs(lists, in_range ~ ' AND ' ~ is_wide, node_key ~ aggregate_columns(aggregates) ~ weight_column(aggregates)) | indent }}
{% if include_zero %}
        UNION ALL
        SELECT node, node_key{{ ', 0' if is_weighted }}, unnest(range(node - sibling_index, node))::INTEGER
        FROM (SELECT *{{ node_key }} FROM wide_nodes WHERE {{ in_range }})
{% endif %}
    )
) AS source_row
GROUP BY node_key, sibling_key
HAVING support_count >= {{ min_count }}
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
