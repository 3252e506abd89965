{# Parses a raw cell into the value of a Field (tasks/scoring/conditions.py), or NULL.
   DuckDB parses cells as sources/ does, and macros/portable/ does the same in other dialects. #}
{% import 'macros/parsing.sql' as parsing %}
{% import 'macros/normalization.sql' as normalization %}
{% import 'tasks/scoring/macros/portable/dialect.sql' as sql %}
{% import 'tasks/scoring/macros/portable/numbers.sql' as portable_numbers %}
{% import 'tasks/scoring/macros/portable/text.sql' as portable_text %}
{% import 'tasks/scoring/macros/portable/timestamps.sql' as portable_timestamps %}
{% from 'macros/encodings.sql' import null_if_missing %}
{% from 'macros/time_zones.sql' import has_time_zone, parse_instant %}

{% macro read_text(cell, schema) -%}
{{ null_if_missing(normalization.normalize_text(cell, true, schema.normalize_whitespace), schema.null_tokens) }}
{%- endmacro %}

{# Text as it is compared. Most is ASCII, which is far cheaper to fold. #}
{% macro normalize_text(cell, schema) -%}
{% if schema.fold_case -%}
CASE WHEN regexp_full_match({{ cell }}::VARCHAR, '[!-~]+( [!-~]+)*') THEN lower({{ null_if_missing(cell ~ '::VARCHAR', schema.null_tokens) }}) COLLATE C ELSE {{ normalization.fold_text(read_text(cell, schema)) }} END
{%- else -%}
{{ read_text(cell, schema) }}
{%- endif %}
{%- endmacro %}

{# Only text has the separators of the training data. `to_sql` does not know the column's type. #}
{% macro parse_number(cell, field, scorecard) -%}
{% set text = read_text(cell, scorecard.schema) %}
{% set from_text = parsing.parse_number(text) %}
{% set from_number = from_text if scorecard.schema.null_tokens else parsing.parse_number(cell) %}
{% if field.is_exact and not scorecard.dialect -%}
{{ from_number }}
{%- else -%}
CASE typeof({{ cell }})
    WHEN 'VARCHAR' THEN {{ parsing.parse_number(text, ',') if field.decimal_separator == ',' else 'coalesce(%s, %s)' % (from_text, parsing.parse_number(text, '.')) }}
    WHEN 'FLOAT' THEN {{ from_text }}
    ELSE {{ from_number if field.is_exact else from_text }}
END
{%- endif %}
{%- endmacro %}

{# A TIMESTAMP in the model's zone, or a TIME. A model of stored format 1 has no zone. DuckDB's casts
   also accept malformed text such as 20224-01-05 or 10:+60, so a pattern defines what every dialect accepts. #}
{% macro parse_timestamp(cell, field, schema) -%}
{% set text = read_text(cell, schema) %}
{% set offset_pattern = '[-+]\\d\\d(\\d\\d|:\\d\\d(:\\d\\d)?)?' %}
{% set time_pattern = '\\d\\d?:\\d\\d?(:\\d\\d?(\\.\\d*)?)?' %}
{% set zoned_time_pattern = '\\d\\d?:(\\d\\d|\\d\\d?:\\d\\d(\\.\\d+)?)( ?(Z|UTC|' ~ offset_pattern ~ ')| [A-Za-z_/]+)' %}
{% set iso_pattern = '\\d{4}[-/. ]\\d\\d?[-/. ]\\d\\d?([T\\s]\\s*(' ~ time_pattern ~ ' *|' ~ zoned_time_pattern ~ '))?' %}
{% set is_iso = 'regexp_full_match(%s, %s)' % (text, iso_pattern | literal) %}
{% set local_timestamp = parsing.parse_timestamp(text, field.day_first) %}
{% set time_zone = field.time_zone or schema.time_zone %}
{% if field.kind == 'time' -%}
CASE
    WHEN regexp_full_match({{ text }}, {{ (time_pattern ~ '|\\d\\d?:\\d\\d?:\\d\\d( *|(\\.\\d+)?' ~ offset_pattern ~ ')') | literal }}) THEN TRY_CAST({{ text }} AS TIME)
    WHEN {{ is_iso }} THEN {{ local_timestamp }}::TIME
END
{%- else -%}
CASE
{% if not schema.null_tokens %}
    WHEN typeof({{ cell }}) IN ('DATE', 'TIMESTAMP') THEN TRY_CAST({{ cell }} AS TIMESTAMP)
{% endif %}
{% if time_zone %}
    WHEN regexp_matches(typeof({{ cell }}), '^TIMESTAMP.*(TZ|ZONE)') THEN timezone({{ time_zone | literal }}, TRY_CAST({{ cell }} AS TIMESTAMPTZ))
{% endif %}
{% if field.time_zone %}
    WHEN {{ is_iso }} AND {{ has_time_zone(text) }} THEN coalesce(timezone({{ time_zone | literal }}, {{ parse_instant(text) }}), {{ local_timestamp }})
{% endif %}
    WHEN regexp_full_match({{ text }}, {{ (iso_pattern ~ '|(?s)\\d{0,3}\\D.*\\d.*') | literal }}) THEN {{ local_timestamp }}
END
{%- endif %}
{%- endmacro %}

{% macro parse_boolean(text) -%}
CASE
    WHEN {{ text }} IN ('true', 't', 'yes', 'y', 'x') THEN 'true'
    WHEN {{ text }} IN ('false', 'f', 'no', 'n', '0', '0,0', '0,00') THEN 'false'
    WHEN {{ text }} LIKE '0.0%' AND replace(substr({{ text }}, 3), '0', '') = '' THEN 'false'
    {# A positive quantity, as in the onehot layout. #}
    WHEN substr(replace(replace(replace({{ text }}, '0', ''), '.', ''), ',', ''), 1, 1) IN ('1', '2', '3', '4', '5', '6', '7', '8', '9') THEN 'true'
END
{%- endmacro %}

{% macro parse_in_duckdb(cell, field, scorecard) -%}
{% if field.kind == 'number' -%}
{{ parse_number(cell, field, scorecard) }}
{%- elif field.kind == 'boolean' -%}
CASE WHEN typeof({{ cell }}) = 'BOOLEAN' THEN {{ cell }}::VARCHAR ELSE {{ parse_boolean('lower(%s)' % normalization.normalize_text(cell, true, true)) }} END
{%- elif field.calendar_part -%}
extract({{ 'dow' if field.calendar_part == 'weekday' else field.calendar_part }} FROM {{ parse_timestamp(cell, field, scorecard.schema) }})
{%- elif field.kind in ('date', 'time') -%}
{{ parsing.format_timestamp(parse_timestamp(cell, field, scorecard.schema)) }}
{%- else -%}
{{ normalize_text(cell, scorecard.schema) }}
{%- endif %}
{%- endmacro %}

{% macro parse_portably(cell, field, scorecard) -%}
{% set dialect = scorecard.dialect %}
{% if field.kind == 'number' -%}
{{ portable_numbers.parse_cell(cell, field, scorecard) }}
{%- elif field.kind == 'boolean' -%}
{{ sql.evaluate_steps([{'text': 'lower(%s)' % portable_text.trim_whitespace(sql.to_text(cell, dialect), dialect)}], parse_boolean('s.text'), dialect) }}
{%- elif field.kind in ('date', 'time') -%}
{{ portable_timestamps.parse_cell(cell, field, scorecard) }}
{%- else -%}
{{ portable_text.normalize_cell(cell, field, scorecard) }}
{%- endif %}
{%- endmacro %}

{# The value of `field` in a row of `source`: a list, if its cells contain several items. #}
{% macro parse_field(field, scorecard) -%}
{% set cell, schema = 'source.' ~ sql.quote_name(field.column, scorecard.dialect), scorecard.schema %}
{% set parse = parse_portably if scorecard.is_portable else parse_in_duckdb %}
{% if not schema.has_multiple_items -%}
{{ parse(cell, field, scorecard) }}
{%- elif scorecard.dialect == 'postgres' -%}
ARRAY(SELECT {{ parse('elements.item', field, scorecard) }} FROM unnest({{ cell }}) AS elements(item))
{%- elif scorecard.dialect == 'spark' -%}
transform({{ cell }}, item -> {{ parse('item', field, scorecard) }})
{%- else -%}
list_transform({{ normalization.split_items(cell, schema.item) }}, lambda item: {{ parse('item', field, scorecard) }})
{%- endif %}
{%- endmacro %}

{# The value of `condition`, in the form that `parse_field` gives to cells. #}
{% macro quote_value(condition, scorecard) -%}
{% set field, value = condition.field, condition.value %}
{% if field.kind == 'number' or field.calendar_part -%}
{{ sql.quote_number(value | float, scorecard.dialect) }}
{%- elif field.kind in ('date', 'time') and scorecard.is_portable -%}
{{ 'NULL' if condition.microseconds is none else condition.microseconds }}
{%- elif field.kind not in ('text', 'item') or not scorecard.schema.fold_case -%}
{{ sql.quote_text(value, scorecard.dialect) }}
{%- elif scorecard.is_portable or value.isascii() -%}
{{ sql.quote_text(condition.folded_value, scorecard.dialect) }}
{%- else -%}
{{ normalization.fold_text(value | literal) }}
{%- endif %}
{%- endmacro %}
