{% macro count_classes(members, weights) -%}
SELECT class, {{ 'sum(weight)::BIGINT' if weights else 'count(*)' }} AS size
FROM {{ members }}{{ ' JOIN %s USING (tid)' % weights if weights }}
GROUP BY class ORDER BY size ASC, class DESC
{%- endmacro %}

{% macro find_merged_variant(variants) -%}
SELECT label_text, class FROM {{ variants }} WHERE label_text <> class ORDER BY label_text ASC LIMIT 1
{%- endmacro %}

{% macro select_members(rows, tid_column) -%}
SELECT {{ tid_column }} AS tid, class FROM {{ rows }} WHERE class IS NOT NULL
{%- endmacro %}
