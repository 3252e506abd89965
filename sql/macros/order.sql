{# A deterministic order of patterns, best first by `score_columns`. `log_column` has the logarithm of
   the first, and orders the values that underflow. #}
{% macro ranking_order(score_columns, item_columns, log_column=none) -%}
{% for column in score_columns %}pattern.{{ column | identifier }} {{ 'ASC' if column.endswith('p_value') else 'DESC' }} NULLS LAST, {% endfor -%}
{% if log_column %}CASE WHEN {{ log_column }} < -700 THEN {{ log_column }} END ASC NULLS LAST, {% endif -%}
length ASC, support_count DESC{% for column in item_columns %}, pattern.{{ column }} ASC{% endfor %}
{%- endmacro %}
