{% macro select_column_values(distinct_values, column_index) -%}
(SELECT * FROM {{ distinct_values }} WHERE column_index = {{ column_index }})
{%- endmacro %}

{% macro number_item_values(cell_items) -%}
SELECT row_number() OVER ()::INTEGER AS item_id, item_value FROM (SELECT DISTINCT item_value FROM {{ cell_items }})
{%- endmacro %}

{% macro decode_occurrences(occurrences, item_values) -%}
SELECT tid, item_value FROM {{ occurrences }} JOIN {{ item_values }} USING (item_id)
{%- endmacro %}
