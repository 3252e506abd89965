{% macro select_significant(itemsets, significance, log_column) -%}
SELECT * EXCLUDE (log_p_value, log_adjusted_p_value){{ ', ' ~ log_column if log_column }} FROM {{ itemsets }} WHERE adjusted_p_value <= {{ significance | double }}
{%- endmacro %}
