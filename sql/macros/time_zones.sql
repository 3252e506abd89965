{# Instants as text, independent of the connection's TimeZone. See sources/time_zones.py. #}

{# What a cast to VARCHAR gives on a connection in `time_zone`: 2024-01-31 09:00:00+09. #}
{% macro format_instant(instant, time_zone) -%}
{# epoch_us does not take a TIMESTAMPTZ_NS. #}
{% set offset %}(epoch_us(timezone({{ time_zone | literal }}, {{ instant }}::TIMESTAMPTZ)) - epoch_us({{ instant }}::TIMESTAMPTZ)){% endset %}
(timezone({{ time_zone | literal }}, {{ instant }})::VARCHAR || coalesce(['+', '-'][1 + ({{ offset }} < 0)::INTEGER] || regexp_replace(make_timestamp(abs({{ offset }}))::TIME::VARCHAR, '(:00)+$', ''), ''))
{%- endmacro %}

{# Whether text ends in a UTC offset or a zone name. #}
{% macro has_time_zone(text) -%}
regexp_matches({{ text }}, ':\d\d(\.\d+)? ?(Z|UTC|[-+]\d\d:?\d*|\pL+/[\pL_/]+)$')
{%- endmacro %}

{# The TIMESTAMPTZ of text that `has_time_zone`, or NULL. Other text would get the connection's zone. #}
{% macro parse_instant(text) -%}
TRY_CAST(regexp_replace({{ text }}, ' ([-+]\d)', '\1') AS TIMESTAMPTZ)
{%- endmacro %}

{# A TIMESTAMPTZ value of `column` as text in the column's zone. Other types stay as they are. #}
{% macro format_if_instant(value, column) -%}
{{ format_instant(value, column.time_zone) if column.time_zone and column.is_timestamptz else value }}
{%- endmacro %}

{# A cell of a wide table, converted to its column's zone if it is a TIMESTAMPTZ or text with an offset. #}
{% macro localize_cell(column) -%}
{% set cell = column.name | identifier %}
{% if column.time_zone and column.is_text -%}
{% set text = 'trim(' ~ cell ~ ')' %}
coalesce(CASE WHEN {{ has_time_zone(text) }} THEN list_transform([{{ parse_instant(text) }}], lambda instant: {{ format_instant('instant', column.time_zone) }})[1] END, {{ cell }})
{%- else -%}
{{ format_if_instant(cell, column) }}
{%- endif %}
{%- endmacro %}
