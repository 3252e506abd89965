{# Encodes the cells of a wide table as items. See ColumnEncoding in sources/columns/encoding.py. #}
{% import 'macros/parsing.sql' as parsing %}
{% from 'macros/time_zones.sql' import format_if_instant %}

{# A cell as a number, timestamp or time. #}
{% macro parse_cell(cell, encoding) -%}
{% if encoding.kind == 'number' -%}
{{ parsing.parse_number(cell, encoding.decimal) }}
{%- elif encoding.kind == 'date' -%}
{{ parsing.parse_timestamp(cell, encoding.day_first) }}
{%- else -%}
TRY_CAST({{ cell }} AS TIME)
{%- endif %}
{%- endmacro %}

{# The item of a cell that is not parsed. #}
{% macro encode_text(cell, encoding, name) -%}
{% if encoding.skips_null_tokens -%}
CASE WHEN NOT {{ parsing.is_null_token(cell) }} THEN {{ name }} || '=' || {{ cell }} END
{%- else -%}
{{ name }} || '=' || {{ cell }}
{%- endif %}
{%- endmacro %}

{% macro encode_calendar_part(part, value, name) -%}
{{ name }} || '.{{ part }}=' || {{ {'month': 'monthname', 'weekday': 'dayname'}.get(part, part) }}({{ value }})
{%- endmacro %}

{# The list of a cell's items, where NULL is no item. `name`, `edges` and `intervals` are SQL, so
   that one expression serves all columns with the same format. #}
{% macro encode_cell(cell, encoding, name, edges, intervals) -%}
{% set parsed = parse_cell(cell, encoding) %}
[
{%- if encoding.kind == 'flag' -%}
CASE WHEN regexp_matches({{ cell }}, '(?i)^((true|t|yes|y|x)$|[0.,]*[1-9])') THEN {{ name }} END
{%- elif encoding.kind == 'boolean' -%}
{{ name }} || '=' || lower({{ cell }})
{%- elif encoding.kind == 'text' -%}
{{ encode_text(cell, encoding, name) }}
{%- else -%}
coalesce(
{%- if encoding.parts -%}
{{ encode_calendar_part(encoding.parts[0], parsed, name) }}
{%- elif encoding.edges is not none -%}
list_transform([{{ parsed }}], lambda number: CASE WHEN number IS NOT NULL THEN {{ name }} || '=' || {{ intervals }}[1 + len(list_filter({{ edges }}, lambda edge: edge <= number))] END)[1]
{%- else -%}
{{ name }} || '=' || {{ parsing.format_number(parsed) if encoding.kind == 'number' else parsing.format_timestamp(parsed) }}
{%- endif -%}
, {{ encode_text(cell, encoding, name) }})
{%- for part in encoding.parts[1:] %}, {{ encode_calendar_part(part, parsed, name) }}{% endfor %}
{%- endif -%}
]
{%- endmacro %}

{# A cell, or NULL if `missing` lists it. `column` is required for a cell that is not text. #}
{% macro null_if_missing(cell, missing, column=none) -%}
{% if missing -%}
CASE WHEN {{ format_if_instant(cell, column) if column else cell }}::VARCHAR NOT IN ({{ missing | map('literal') | join(', ') }}) THEN {{ cell }} END
{%- else -%}
{{ cell }}
{%- endif %}
{%- endmacro %}
