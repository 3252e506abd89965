{# One row per name in the taxonomy and each of its ancestors. A name that matches an item of the
   source has that item's text, and `value` is NULL unless the name is a value of the items' type. #}
{% from 'macros/normalization.sql' import fold_text, normalize_text %}
{% from 'macros/text.sql' import parse_item %}
{% macro get_key(text) %}({{ fold_text(text) if fold_case else text }}) COLLATE C{% endmacro %}
WITH RECURSIVE items AS MATERIALIZED (
    SELECT DISTINCT item_value FROM {{ occurrences }} WHERE item_value IS NOT NULL
),
named_edges AS MATERIALIZED (
    SELECT *, {{ get_key('child') }} AS child_key, {{ get_key('parent') }} AS parent_key
    FROM (
        SELECT {{ normalize_text('child', true, normalize_whitespace) }} AS child, {{ normalize_text('parent', true, normalize_whitespace) }} AS parent
        FROM {{ edges }}
    )
    WHERE child IS NOT NULL AND parent IS NOT NULL
),
names AS MATERIALIZED (
    SELECT key, name, is_item, CASE WHEN typeof(sample_value) = 'VARCHAR' OR {{ parse_item('name', 'sample_value') | indent }}::VARCHAR = name THEN try(cast_to_type(name, sample_value)) END AS value
    FROM (
        SELECT key, coalesce(min(item_value::VARCHAR), min(text)) COLLATE C AS name, count(item_value) > 0 AS is_item
        FROM (SELECT child_key AS key, child AS text FROM named_edges UNION SELECT parent_key, parent FROM named_edges)
        LEFT JOIN items ON {{ get_key('item_value::VARCHAR') }} = key
        GROUP BY key
    ), (SELECT any_value(item_value) AS sample_value FROM items)
),
closure AS (
    SELECT child_key AS key, parent_key AS ancestor_key FROM named_edges
    UNION
    SELECT key, parent_key FROM closure JOIN named_edges ON child_key = ancestor_key
)
SELECT node.name, node.value, node.is_item, ancestor.name AS ancestor_name, ancestor.value AS ancestor_value, ancestor.is_item AS is_ancestor_item
FROM closure
JOIN names AS node ON node.key = closure.key
JOIN names AS ancestor ON ancestor.key = closure.ancestor_key
