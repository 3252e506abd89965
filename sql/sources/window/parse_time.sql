{# The expression of a row's time, independent of the connection's zone. A time without a zone is UTC. #}
{% from 'macros/parsing.sql' import parse_timestamp %}
{% from 'macros/time_zones.sql' import has_time_zone, parse_instant %}
{% set cell = column.name | identifier %}
{% set text = 'trim(' ~ cell ~ '::VARCHAR)' %}
{% if is_number -%}
{{ 'TRY_CAST(' ~ text ~ ' AS DECIMAL(38, 18))' if column.is_text else cell }}
{%- elif column.is_text -%}
CASE WHEN {{ has_time_zone(text) }} THEN make_timestamp(epoch_us({{ parse_instant(text) }})) ELSE {{ parse_timestamp(text, day_first) }} END
{%- elif column.is_timestamptz -%}
make_timestamp(epoch_us({{ cell }}::TIMESTAMPTZ))
{%- else -%}
{{ cell }}::TIMESTAMP
{%- endif %}
