{# One row per pattern of an outlier result, with its support count. #}
{% macro count_outlier_patterns(result) -%}
SELECT items, count(*) AS support_count FROM (SELECT unnest(patterns) AS items FROM {{ result }}) GROUP BY items
{%- endmacro %}

{# The weights in multiples of `unit_weight`, which may be negative. The division truncates. #}
{% macro select_positive_weights(weights, unit_weight) -%}
SELECT * FROM (SELECT tid, weight // {{ unit_weight }} AS weight FROM {{ weights }}) WHERE weight > 0
{%- endmacro %}

{% macro count_changes(log_rows) -%}
SELECT count(*) FILTER (change = 'added'), count(*) FILTER (change = 'removed') FROM {{ log_rows }}
{%- endmacro %}
