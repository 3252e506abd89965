{% macro select_best_value(curve, metric, bound) -%}
SELECT {{ 'min' if metric == 'false_alarm_rate' else 'max' }}({{ metric }}) FROM {{ curve }}{{ ' WHERE threshold >= ' ~ bound | double if bound is not none }}
{%- endmacro %}
