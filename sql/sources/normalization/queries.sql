{# 007 is not an integer, since the cast would change its text. #}
{% macro has_only_integers(occurrences) -%}
SELECT bool_and(TRY_CAST(item_value AS BIGINT)::VARCHAR IS NOT DISTINCT FROM item_value)
FROM (SELECT DISTINCT item_value FROM {{ occurrences }} WHERE item_value IS NOT NULL)
{%- endmacro %}

{% macro cast_to_integers(occurrences) -%}
SELECT * REPLACE (item_value::BIGINT AS item_value) FROM {{ occurrences }}
{%- endmacro %}
