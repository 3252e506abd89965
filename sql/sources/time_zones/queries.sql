{% macro list_time_zones() -%}
SELECT name FROM pg_timezone_names()
{%- endmacro %}

{# Fails if `time_zone` is unknown. #}
{% macro validate_time_zone(time_zone) -%}
SELECT timezone({{ time_zone | literal }}, to_timestamp(0))
{%- endmacro %}
