{% macro select_by_id(result, id) -%}
SELECT * FROM {{ result }} WHERE id = {{ id }}
{%- endmacro %}

{% macro select_top_rows(query, limit) -%}
{{ query }} LIMIT {{ limit }}
{%- endmacro %}

{% macro rank_rows(query) -%}
SELECT row_number() OVER () AS raremine_rank, * FROM ({{ query }})
{%- endmacro %}
