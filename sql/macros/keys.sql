{% import 'macros/parsing.sql' as parsing %}
{% from 'macros/normalization.sql' import fold_text, normalize_text %}
{% from 'macros/time_zones.sql' import has_time_zone, parse_instant %}

{# The text that all formats of a date share. With a UTC offset it is an instant, not a local time. #}
{% macro format_date_key(text, day_first) -%}
coalesce(CASE WHEN {{ has_time_zone(text) }} THEN timezone('UTC', {{ parse_instant(text) }})::VARCHAR || '+00' ELSE {{ parsing.format_timestamp(parsing.parse_timestamp(text, day_first)) }} END, {{ text }})
{%- endmacro %}

{# The text that all variants of another key share: 1 and 1.0, but not 1.000, which may be a thousand.
   Most keys are ASCII words, which are far cheaper to fold. #}
{% macro fold_key(text) -%}
upper(CASE WHEN regexp_full_match({{ text }}, '[\w/-]*') THEN {{ text }} ELSE regexp_replace({{ fold_text(text) }}, '^(-?\d+)([.,]00?|\.0{4,})$', '\1') END)
{%- endmacro %}

{# A column of a transaction's key. Dates in several formats get the canonical one. #}
{% macro key_value(column, normalize_whitespace) -%}
{% set cell = normalize_text(column.name | identifier, column.is_text and normalize_whitespace, normalize_whitespace) %}
{{ cell if column.day_first is none else format_date_key(cell, column.day_first) }}
{%- endmacro %}

{% macro key_list(keys, normalize_whitespace) -%}
{% for column in keys %}{{ key_value(column, normalize_whitespace) }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro has_complete_key(keys, normalize_whitespace) -%}
{% for column in keys %}{{ key_value(column, normalize_whitespace) }} IS NOT NULL{{ ' AND ' if not loop.last }}{% else %}true{% endfor %}
{%- endmacro %}
