{# One row per pair of siblings, `node` before `sibling` in the search order, in each of the `lists`.
   Generating both orders and discarding one is faster than sorting the lists. #}
{% macro unnest_pairs(lists, condition, extra_columns='', join='') -%}
SELECT * EXCLUDE (nodes)
    FROM (
        SELECT *, unnest(nodes) AS sibling
        FROM (
            SELECT node, nodes{{ extra_columns }}
            FROM (SELECT rowid AS projection_id, *, unnest(nodes) AS node FROM {{ lists }}){{ join }}
            WHERE {{ condition }}
        )
    )
    WHERE sibling < node
{%- endmacro %}

{% macro count_pairs(lists) -%}
SELECT coalesce(sum(len(nodes) * (len(nodes) - 1)), 0) // 2 FROM {{ lists }}
{%- endmacro %}
