{% macro list_ids(patterns) -%}
SELECT raremine_rank, id FROM {{ patterns }}
{%- endmacro %}
