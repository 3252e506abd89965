{# One row per row of `source`, whose `columns` are a child and its parent, or one list of both. #}
{% macro select_edges(source, columns) -%}
SELECT names[1] AS child, names[2] AS parent, len(names) AS width
FROM (
{% if columns | length == 1 and columns[0].is_list %}
    SELECT {{ columns[0].name | identifier }}::VARCHAR[] AS names FROM {{ source }}
{% else %}
    SELECT [{% for column in columns %}{{ column.name | identifier }}::VARCHAR{{ ', ' if not loop.last }}{% endfor %}] AS names FROM {{ source }}
{% endif %}
)
{%- endmacro %}

{% macro find_invalid_width(edges) -%}
SELECT max(width) FROM {{ edges }} WHERE width <> 2
{%- endmacro %}

{% macro list_edges(edges) -%}
SELECT list([child, parent]) FROM {{ edges }}
{%- endmacro %}

{# One row: a name in a cycle, and whether all ancestors of items are values of the items' type. #}
{% macro describe_ancestors(ancestors) -%}
SELECT min(name) FILTER (name = ancestor_name), bool_and(ancestor_value IS NOT NULL) FILTER (is_item) FROM {{ ancestors }}
{%- endmacro %}

{# One row per item or ancestor of one, and each of its own ancestors. #}
{% macro convert_ancestors(ancestors, as_text) -%}
SELECT {{ 'name COLLATE C' if as_text else 'value' }} AS item_value, {{ 'ancestor_name COLLATE C' if as_text else 'ancestor_value' }} AS ancestor, is_item, is_ancestor_item
FROM {{ ancestors }}
WHERE is_item OR name IN (SELECT ancestor_name FROM {{ ancestors }} WHERE is_item)
{%- endmacro %}

{# One row per name, with the items of the source that are it or its descendants. #}
{% macro list_descendants(ancestors, names) -%}
SELECT ancestor::VARCHAR, list(item_value::VARCHAR ORDER BY item_value ASC)
FROM (SELECT item_value, ancestor, is_item FROM {{ ancestors }} UNION SELECT ancestor, ancestor, is_ancestor_item FROM {{ ancestors }})
WHERE is_item AND ancestor::VARCHAR IN (NULL{% for name in names %}, {{ name | literal }}{% endfor %})
GROUP BY ancestor
{%- endmacro %}
