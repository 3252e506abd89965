{% from 'search/sequences/queries.sql' import get_sequence %}

{# One row per pattern with its `items`, and one more with its `negated` items after them, if any.
   A pattern with an item that the data lacks has no row. #}
{% macro encode_patterns(patterns, items) -%}
SELECT id, is_exception, list(item_index ORDER BY item_position ASC) AS item_indexes
FROM (
    SELECT id, is_exception, unnest(items) AS item_value, generate_subscripts(items, 1) AS item_position
    FROM (
        SELECT id, false AS is_exception, items FROM {{ patterns }}
        UNION ALL
        SELECT id, true, items || negated FROM {{ patterns }} WHERE len(negated) > 0
    )
)
LEFT JOIN {{ items }} USING (item_value)
GROUP BY id, is_exception
HAVING bool_and(item_index IS NOT NULL)
{%- endmacro %}

{# One row per distinct prefix of the `patterns`. #}
{% macro list_prefixes(patterns) -%}
WITH prefixes AS MATERIALIZED (
    SELECT row_number() OVER () AS id, item_indexes
    FROM (SELECT DISTINCT item_indexes[:length] AS item_indexes FROM (SELECT item_indexes, generate_subscripts(item_indexes, 1) AS length FROM {{ patterns }}))
)
SELECT prefix.*, len(prefix.item_indexes) AS length, parent.id AS parent, prefix.item_indexes[-1] AS item_index
FROM prefixes AS prefix
LEFT JOIN prefixes AS parent ON parent.item_indexes = prefix.item_indexes[:-2]
{%- endmacro %}

{% macro select_level(prefixes, length) -%}
SELECT * FROM {{ prefixes }} WHERE length = {{ length }}
{%- endmacro %}

{# One row per pattern among the `nodes`, and sequence that contains it. #}
{% macro select_matches(projection, nodes, patterns, has_gap) -%}
SELECT pattern.id, is_exception, sequence
FROM (SELECT {{ 'DISTINCT ' if has_gap }}node, {{ get_sequence('position') }} AS sequence FROM {{ projection }})
JOIN {{ nodes }} AS prefix ON prefix.id = node
JOIN {{ patterns }} AS pattern USING (item_indexes)
{%- endmacro %}

{% macro remove_exceptions(matches, sequences) -%}
SELECT tid, id
FROM (SELECT id, sequence FROM {{ matches }} WHERE NOT is_exception)
ANTI JOIN (SELECT id, sequence FROM {{ matches }} WHERE is_exception) USING (id, sequence)
JOIN {{ sequences }} USING (sequence)
{%- endmacro %}
