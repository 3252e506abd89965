{% macro cast_items(rows) -%}
SELECT * REPLACE (item_value::VARCHAR COLLATE C AS item_value) FROM {{ rows }}
{%- endmacro %}

{# The few patterns that are not one present item. #}
{% macro select_other_patterns(weights) -%}
SELECT id, items, negated FROM {{ weights }} WHERE length > 1 OR len(negated) > 0
{%- endmacro %}
