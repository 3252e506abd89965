{% macro get_max_length(tests) -%}
SELECT max(length) FROM {{ tests }}
{%- endmacro %}

{% macro select_significant(rules_sql, significance) -%}
SELECT * FROM ({{ rules_sql }}) WHERE adjusted_p_value <= {{ significance | double }}
{%- endmacro %}
