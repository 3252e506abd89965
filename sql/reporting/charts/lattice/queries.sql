{# A row is a combination of sizes that some diagram has. #}
{% macro list_sizes(members) -%}
SELECT DISTINCT member_count, base_count FROM {{ members }}
{%- endmacro %}
