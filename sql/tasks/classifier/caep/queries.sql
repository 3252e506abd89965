{% from 'macros/labels.sql' import is_among %}

{# A subquery of the occurrences in `classes`, or in all other classes unless `is_target`. #}
{% macro filter_occurrences(occurrences, members, classes, is_target) -%}
(SELECT * FROM {{ occurrences }} WHERE tid IN (SELECT tid FROM {{ members }} WHERE {{ 'NOT ' if not is_target }}{{ is_among(classes) }}))
{%- endmacro %}

{% macro select_frequent(swaps, target_counts, min_count) -%}
SELECT * FROM {{ swaps }} JOIN {{ target_counts }} USING (id) WHERE support_count >= {{ min_count }}
{%- endmacro %}

{% macro select_weights(patterns, median_score) -%}
SELECT list_sort(items::VARCHAR[], 'ASC'), strength / {{ median_score | double }} FROM {{ patterns }} ORDER BY id ASC
{%- endmacro %}
