{# One row per row of a sheet, as SpreadsheetML, in order. The first has the column names.
   Text is always an inline string, so it is never a formula. #}
{% set CONTROL_CHARACTERS = '[\\x00-\\x08\\x0B-\\x1F\\x{FFFE}\\x{FFFF}]' %}
{# XML cannot have most control characters. SpreadsheetML writes them, and the underscore that would
   start such an escape, as _xHHHH_. #}
{% macro escape_text(text) -%}
replace(replace(replace(replace(CASE
    WHEN regexp_matches({{ text }}, '_x[[:xdigit:]]{4}_|{{ CONTROL_CHARACTERS }}') THEN array_to_string([
        CASE WHEN regexp_matches(character, '{{ CONTROL_CHARACTERS }}') THEN printf('_x%04X_', unicode(character)) ELSE character END
        FOR character IN string_split(regexp_replace({{ text }}, '_(x[[:xdigit:]]{4})', '_x005F_\1', 'g'), '')
    ], '')
    ELSE {{ text }}
END, '&', '&amp;'), '<', '&lt;'), '>', '&gt;'), chr(10), '&#10;')
{%- endmacro %}
{% macro format_text(value, style=0) -%}
'<c t="inlineStr"{{ ' s="%d"' % style if style }}><is><t xml:space="preserve">' || {{ escape_text(value ~ '::VARCHAR') }} || '</t></is></c>'
{%- endmacro %}
{# A number that a cell's 15 digits would round is text, whose characters need no escape. #}
{% macro format_number(value, is_exact) -%}
CASE WHEN {{ is_exact }} THEN '<c><v>' || {{ value }} || '</v></c>' ELSE '<c t="inlineStr"><is><t>' || {{ value }} || '</t></is></c>' END
{%- endmacro %}
{% macro format_cell(name, type_id) -%}
{% set value = 'cells.' ~ name | identifier %}
{% if type_id == 'boolean' -%}
'<c t="b"><v>' || {{ value }}::INTEGER || '</v></c>'
{%- elif type_id in ('float', 'double') -%}
{% set value = value ~ '::DOUBLE' %}
{{ format_number(value, 'isfinite(%s)' % value ~ (" AND printf('%%.15g', %s)::DOUBLE = %s" % (value, value) if name in key_columns else '')) }}
{%- elif type_id == 'decimal' -%}
{{ format_number(value, "abs(%s::DOUBLE) < 1e15 AND length(trim(translate(%s::VARCHAR, '-.', ''), '0')) <= 15" % (value, value)) }}
{%- elif type_id.endswith(('int', 'integer')) -%}
{{ format_number(value, 'abs(%s::DOUBLE) < 1e15' % value) }}
{%- elif type_id in ('date', 'timestamp', 'timestamp_s', 'timestamp_ms', 'timestamp_ns') -%}
{# A serial date has milliseconds, and spreadsheets disagree on those before March 1900. #}
CASE
    WHEN regexp_full_match({{ value }}, '\d{4}-\d\d-\d\d( [\d:]{8}(\.\d{1,3})?)?') AND {{ value }} >= '1900-03'
    THEN '<c s="' || {{ date_styles }}[1 + contains({{ value }}, ' ')::INTEGER + contains({{ value }}, '.')::INTEGER] || '"><v>' || (epoch_ms({{ value }}::TIMESTAMP) + 25569 * 864e5) / 864e5 || '</v></c>'
    ELSE {{ format_text(value) }}
END
{%- else -%}
{{ format_text(value) }}
{%- endif %}
{%- endmacro %}
SELECT xml
FROM (
    SELECT 0 AS row_index, '<row>' || array_to_string([{{ format_text('name', header_style) }} FOR name IN [{{ columns | map('literal') | join(', ') }}]], '') || '</row>' AS xml
    UNION ALL
    SELECT row_number() OVER (), concat('<row>', {% for name, type_id in columns.items() %}coalesce({{ format_cell(name, type_id) }}, '<c/>'), {% endfor %}'</row>')
    FROM {{ rows }} AS cells
)
ORDER BY row_index ASC
