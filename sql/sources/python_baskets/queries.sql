{# $1 is the list of all baskets. #}
{% macro unnest_baskets(is_text) -%}
SELECT unnest($1{{ '::VARCHAR[][]' if is_text }}) AS items
{%- endmacro %}
