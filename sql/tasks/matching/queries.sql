{% from 'macros/groups.sql' import rename_group_columns %}
{% import 'macros/pattern_items.sql' as pattern_items %}

{# A row is a pattern. A transaction contains a rule if it contains both sides. #}
{% macro select_patterns(result, columns) -%}
SELECT id, {{ pattern_items.get_positive_items(columns) }} AS items, {{ pattern_items.get_negated_items(columns) }} AS negated FROM {{ result }}
{%- endmacro %}

{% macro select_pattern_items(patterns) -%}
SELECT DISTINCT unnest(items || negated) AS item_value FROM {{ patterns }}
{%- endmacro %}

{% macro count_mapped_items(variants) -%}
SELECT item_value, false AS is_negated, sum(support_count) AS support_count FROM {{ variants }} GROUP BY item_value
{%- endmacro %}

{# A row is an item of a transaction, as the patterns have it. #}
{% macro map_occurrences(occurrences, variants) -%}
SELECT occurrence.* REPLACE (variant.item_value AS item_value) FROM {{ occurrences }} AS occurrence JOIN {{ variants }} AS variant ON variant.source_value = occurrence.item_value
{%- endmacro %}

{% macro select_all_items(predictions, occurrences) -%}
SELECT item::VARCHAR AS item_value FROM {{ predictions }} UNION SELECT item_value FROM {{ occurrences }}
{%- endmacro %}

{% macro add_pattern_groups(patterns_sql, result, id_column, names) -%}
SELECT * FROM ({{ patterns_sql }}) JOIN (SELECT id AS {{ id_column }}{{ rename_group_columns(names) }} FROM {{ result }}) USING ({{ id_column }})
{%- endmacro %}

{% macro add_match_groups(matches_sql, result, names) -%}
SELECT {% for name in names %}result.{{ name | identifier }}, {% endfor %}matches.*
FROM ({{ matches_sql }}) AS matches
LEFT JOIN {{ result }} AS result ON result.id = matches.id
{%- endmacro %}
