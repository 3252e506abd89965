{# `values` has one row per transaction and distinct values of its group columns. #}
{% from 'macros/groups.sql' import value_columns %}

{% macro select_values(rows, is_long, column_count, selected_tids) -%}
SELECT *
FROM (SELECT {{ 'DISTINCT tid' if is_long else 'rowid AS tid' }}, {{ value_columns(column_count) }} FROM {{ rows }})
{% if selected_tids %}
SEMI JOIN {{ selected_tids }} USING (tid)
{% endif %}
WHERE tid IS NOT NULL
{%- endmacro %}

{# A single letter comes first, since it is ambiguous. #}
{% macro get_example(variants) -%}
SELECT variant, canonical FROM {{ variants }} ORDER BY length(variant) ASC, variant < 'A' ASC, variant ASC LIMIT 1
{%- endmacro %}

{% macro merge_variants(values, variants, number) -%}
SELECT DISTINCT source.* REPLACE (coalesce(canonical, group_{{ number }}) AS group_{{ number }})
FROM {{ values }} AS source
LEFT JOIN {{ variants }} ON variant = group_{{ number }}
{%- endmacro %}

{% macro select_column(values, number) -%}
SELECT group_{{ number }} AS item_value FROM {{ values }}
{%- endmacro %}

{# One row per distinct text, in the form that KeyResolver reads. #}
{% macro select_texts(values, number) -%}
SELECT DISTINCT 1 AS column_index, group_{{ number }} AS raw_text FROM {{ values }} WHERE raw_text IS NOT NULL
{%- endmacro %}

{% macro cast_to_integers(values, number) -%}
SELECT * REPLACE (group_{{ number }}::BIGINT AS group_{{ number }}) FROM {{ values }}
{%- endmacro %}

{% macro find_conflict(values, column_count) -%}
{% set texts %}[{% for number in range(1, column_count + 1) %}group_{{ number }}::VARCHAR{{ ', ' if not loop.last }}{% endfor %}]{% endset %}
SELECT tid::VARCHAR, min({{ texts }}), max({{ texts }})
FROM {{ values }}
SEMI JOIN (SELECT tid FROM {{ values }} GROUP BY tid HAVING count(*) > 1 ORDER BY tid ASC LIMIT 1) USING (tid)
GROUP BY tid
{%- endmacro %}

{% macro number_groups(values, weights, column_count) -%}
SELECT
    row_number() OVER (ORDER BY {{ value_columns(column_count, ' ASC NULLS LAST') }})::INTEGER AS group_index,
    {{ value_columns(column_count) }},
    {{ 'sum(weight)::BIGINT' if weights else 'count(*)' }} AS group_size
FROM {{ values }}{{ ' JOIN %s USING (tid)' % weights if weights }}
GROUP BY {{ value_columns(column_count) }}
{%- endmacro %}

{% macro select_members(values, groups, column_count) -%}
SELECT tid, group_index
FROM {{ values }} AS source
JOIN {{ groups }} AS groups
    ON {% for number in range(1, column_count + 1) %}source.group_{{ number }} IS NOT DISTINCT FROM groups.group_{{ number }}{{ ' AND ' if not loop.last }}{% endfor %}
{%- endmacro %}
