{% from 'macros/labels.sql' import is_among %}
{% from 'tasks/scoring/macros/scorecard.sql' import compute_margin %}

{# One row per training row and margin. #}
{% macro select_margins(scorecard, training_rows, partitions) -%}
{% for partition in partitions %}
{{ 'UNION ALL ' if not loop.first }}SELECT {{ compute_margin(scorecard, loop.index0) }} AS score, {{ is_among(partition.classes) }} AS is_target, 1 AS weight
FROM {{ training_rows }}
{% endfor %}
{%- endmacro %}

{# Converts the margins of `curve` to scores, so that the margin `threshold` becomes 0.5. #}
{% macro rescale_curve(curve, threshold) -%}
SELECT * REPLACE (1 / (1 + exp(-greatest(threshold - {{ threshold | double }}, -700))) AS threshold) FROM {{ curve }}
{%- endmacro %}
