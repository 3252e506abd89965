{# Converts each scalar in `value` to a form that `format` stores losslessly, and that does not depend
   on the connection's settings. #}
{% from 'macros/time_zones.sql' import format_instant %}
{% macro convert_value(value, type, format, exceeds_decimal=false, depth=1) -%}
{% set element = 'element_' ~ depth %}
{% if not ['HUGEINT', 'INTERVAL', 'TIME ZONE', 'FLOAT', 'DOUBLE'] | select('in', type | string) | list -%}
{{ value }}
{%- elif type.id in ('list', 'array') -%}
list_transform({{ value }}, lambda {{ element }}: {{ convert_value(element, type.children[0][1], format, exceeds_decimal, depth + 1) }})
{%- elif type.id == 'map' -%}
map_from_entries(list_transform(map_entries({{ value }}), lambda {{ element }}: {{ convert_fields(element, type, format, exceeds_decimal, depth + 1) }}))
{%- elif type.id == 'struct' -%}
CASE WHEN {{ value }} IS NOT NULL THEN {{ convert_fields(value, type, format, exceeds_decimal, depth) }} END
{%- elif format == 'parquet' -%}
{# DuckDB would write a 128-bit integer as a double, an interval in milliseconds, and a time in UTC. #}
{% if type.id.endswith('hugeint') and not exceeds_decimal -%}
{{ value }}::DECIMAL(38, 0)
{%- else -%}
{{ value }}{{ '::VARCHAR' if type.id in ('hugeint', 'uhugeint', 'interval', 'time with time zone') }}
{%- endif %}
{%- elif type.id == 'timestamp with time zone' -%}
{{ format_instant(value, 'UTC') }}
{%- elif format == 'json' and type.id in ('float', 'double') -%}
CASE WHEN isfinite({{ value }}) THEN to_json({{ value }}) ELSE to_json({{ value }}::VARCHAR) END
{%- else -%}
{{ value }}
{%- endif %}
{%- endmacro %}

{% macro convert_fields(value, type, format, exceeds_decimal, depth) -%}
struct_pack({% for name, field_type in type.children %}{{ name | identifier }} := {{ convert_value('(' ~ value ~ ').' ~ name | identifier, field_type, format, exceeds_decimal, depth) }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}
