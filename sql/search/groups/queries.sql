{% from 'macros/groups.sql' import value_columns %}

{% macro number_source_items(item_counts) -%}
SELECT item_value AS source_value, row_number() OVER (ORDER BY item_value ASC) AS source_index FROM {{ item_counts }} WHERE NOT is_negated
{%- endmacro %}

{% macro build_lookup(source_items, groups) -%}
{% set names = ['group_size'] + value_columns(groups.columns | length).split(', ') %}
SELECT *
FROM (SELECT list(source_value ORDER BY source_index ASC) AS source_value_at FROM {{ source_items }}),
    (SELECT {% for name in names %}list({{ name }} ORDER BY group_index ASC) AS {{ name }}_at{{ ', ' if not loop.last }}{% endfor %} FROM {{ groups.table }})
{%- endmacro %}

{% macro map_occurrences(occurrences, source_items, groups, radix) -%}
SELECT tid, group_index::BIGINT * {{ radix }} + source_index AS item_value
FROM {{ occurrences }}
JOIN {{ groups.members }} USING (tid)
LEFT JOIN {{ source_items }} ON source_value = item_value
{%- endmacro %}

{% macro add_negated_items(items, item_counts) -%}
SELECT is_negated, support_count, * EXCLUDE (is_negated, support_count) FROM {{ items }}
UNION ALL
SELECT true, group_size - support_count, * EXCLUDE (is_negated, support_count)
FROM {{ items }}
WHERE source_value IN (SELECT item_value FROM {{ item_counts }} WHERE is_negated)
{%- endmacro %}

{% macro map_ancestors(ancestors, items) -%}
SELECT item.item_value, ancestor.item_value AS ancestor
FROM {{ ancestors }} AS edge
JOIN {{ items }} AS item ON item.source_value = edge.item_value
JOIN {{ items }} AS ancestor ON ancestor.group_index = item.group_index AND ancestor.source_value = edge.ancestor
{%- endmacro %}

{% macro split_strata(strata, groups) -%}
SELECT tid, weight, group_index, dense_rank() OVER (ORDER BY group_index ASC, stratum_index ASC)::INTEGER AS stratum_index
FROM {{ strata }}
JOIN {{ groups.members }} USING (tid)
{%- endmacro %}

{# The marker of a group is the item with the negative of its index. #}
{% macro mark_patterns(patterns) -%}
SELECT id, CASE WHEN len(items) = 0 THEN [-group_index] ELSE items END AS items, negated FROM ({{ patterns }})
{%- endmacro %}

{% macro mark_transactions(occurrences, groups) -%}
SELECT tid, item_value FROM {{ occurrences }} UNION ALL SELECT tid, -group_index FROM {{ groups.members }}
{%- endmacro %}

{% macro add_markers(items, groups) -%}
SELECT item_value, is_negated, support_count FROM {{ items }} UNION ALL SELECT -group_index, false, group_size FROM {{ groups.table }}
{%- endmacro %}
