{% macro get_setting(name) -%}
SELECT current_setting({{ name | literal }})
{%- endmacro %}

{# A subquery with the rows of the watched files, without the column that names each file. #}
{% macro select_ingested_rows(table) -%}
(SELECT * EXCLUDE (raremine_file) FROM {{ table }})
{%- endmacro %}

{% macro count_copies(rows) -%}
SELECT coalesce(sum(copies), 0) FROM {{ rows }}
{%- endmacro %}

{% macro select_occurrences(rows, has_label, has_steps) -%}
SELECT tid, item_value{{ ', step' if has_steps }}{{ ', class' if has_label }} FROM {{ rows }}
{%- endmacro %}

{% macro select_weighted_occurrences(occurrences, weights) -%}
SELECT * FROM {{ occurrences }} SEMI JOIN {{ weights }} USING (tid)
{%- endmacro %}

{% macro select_weights(rows) -%}
SELECT rowid AS tid, copies AS weight FROM {{ rows }}
{%- endmacro %}

{# One row per item value, with the number or the total weight of the transactions that contain it. #}
{% macro count_items(occurrences, weights, has_steps=false) -%}
SELECT item_value, false AS is_negated, {{ 'sum(weight)::BIGINT' if weights else 'count(*)' }} AS support_count
FROM {{ '(SELECT DISTINCT tid, item_value FROM %s)' % occurrences if has_steps else occurrences }}
{% if weights %}
JOIN {{ weights }} USING (tid)
{% endif %}
WHERE item_value IS NOT NULL
GROUP BY item_value
{%- endmacro %}
