{% macro count_pairs(rows, indexes) -%}
SELECT count(DISTINCT hash(cells[{{ indexes[0] }}], cells[{{ indexes[1] }}])) FROM {{ rows }}
{%- endmacro %}
