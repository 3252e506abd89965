{% macro find_conflict(strata) -%}
SELECT tid::VARCHAR, min_value, max_value FROM {{ strata }} WHERE min_value <> max_value ORDER BY tid ASC LIMIT 1
{%- endmacro %}
