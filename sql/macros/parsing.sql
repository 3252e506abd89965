{# Parses numbers and dates in common formats. Text that does not parse gives NULL. #}

{% macro is_null_token(text) -%}
(upper({{ text }}) IN ('?', 'NA', 'N/A', 'N.A.', 'NAN', 'NULL', '<NA>', 'NAT', '-', '--', '.', '#N/A', '#NV', '#DIV/0!', '#VALUE!', '#REF!', '#NUM!', '#NAME?', '#NULL!') OR trim({{ text }}) = '')
{%- endmacro %}

{# Without a `decimal` separator this is a cast. With one, it also accepts thousands separators and
   a currency or percent sign. #}
{% macro parse_number(text, decimal=none) -%}
{% if decimal is none -%}
nullif(TRY_CAST({{ text }} AS DOUBLE), 'nan'::DOUBLE)
{%- else -%}
{% set group_separators = ('.' if decimal == ',' else ',') ~ " '’\\x{a0}\\x{202f}" %}
{% set pattern = '[-+−]?[$€£¥]? ?[-+−]?(\\d{1,3}([' ~ group_separators ~ ']\\d{2,3})*[' ~ group_separators ~ ']\\d{3}|\\d*)([' ~ decimal ~ ']\\d+)?([eE][-+]?\\d+)?[ \\x{a0}]?[$€£¥%]?' %}
CASE WHEN regexp_full_match({{ text }}, {{ pattern | literal }}) THEN TRY_CAST(translate({{ text }}, {{ (decimal ~ '−' ~ ('.' if decimal == ',' else ',') ~ " '’\u00a0\u202f$€£¥%") | literal }}, '.-') AS DOUBLE) END
{%- endif %}
{%- endmacro %}

{# A number in its shortest format. #}
{% macro format_number(number) -%}
regexp_replace(({{ number }} + 0)::DOUBLE::VARCHAR, '\.0$', '')
{%- endmacro %}

{% macro is_date_like(text) -%}
{# The Unicode letter class takes 30 ms to compile. #}
{% set letter = '[A-Za-z\\x{c0}-\\x{10ffff}]' %}
regexp_matches({{ text }}, '^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/](\d\d){1,2}|\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d|\d\d?[- ]{{ letter }}{3,9}[- ]\d{2,4}|{{ letter }}{3,9} \d\d?,? \d{4})($|[ T]\d)')
{%- endmacro %}

{# The local time in `text`. A UTC offset is dropped. #}
{% macro parse_timestamp(text, day_first) -%}
{% set order = '%d %m' if day_first else '%m %d' %}
{% set date_formats = [order ~ ' %y', order ~ ' %Y', '%d %b %y', '%d %b %Y', '%d %B %y', '%d %B %Y', '%b %d %y', '%b %d %Y', '%B %d %y', '%B %d %Y'] %}
CASE
    WHEN regexp_matches({{ text }}, '^\d{4}') THEN TRY_CAST(regexp_replace(regexp_replace({{ text }}, '^(\d{4})\.(\d+)\.', '\1-\2-'), '(:\d\d(\.\d+)?) ?(Z|UTC|[-+]\d\d:?\d*)$', '\1') AS TIMESTAMP)
        {# The cast ignores AM and PM, which it parses as a zone name. #}
        + to_hours(CASE WHEN regexp_matches({{ text }}, '[\sT](0?[1-9]|1[01]):[\d:.]+ [Pp][Mm]$') THEN 12 WHEN regexp_matches({{ text }}, '[\sT]12:[\d:.]+ [Aa][Mm]$') THEN -12 ELSE 0 END)
    ELSE try_strptime(regexp_replace({{ text }}, '[-/., ]+', ' ', 'g'), [{% for date_format in date_formats %}{% for time_format in ('', ' %H:%M', ' %H:%M:%S', ' %I:%M %p', ' %I:%M:%S %p') %}'{{ date_format }}{{ time_format }}'{{ ', ' if not loop.last }}{% endfor %}{{ ', ' if not loop.last }}{% endfor %}])
END
{%- endmacro %}

{# A timestamp as text, without the time if it is midnight. #}
{% macro format_timestamp(timestamp) -%}
replace({{ timestamp }}::VARCHAR, ' 00:00:00', '')
{%- endmacro %}

{# The value of a string literal of Python, JSON or ARFF. A token without quotes is unchanged.
   Backslash escapes are rewritten as those of JSON, which DuckDB decodes. #}
{% macro unquote_string(token) -%}
CASE
    WHEN ascii({{ token }}) NOT IN (34, 39) OR left({{ token }}, 1) <> right({{ token }}, 1) THEN {{ token }}
    WHEN NOT contains({{ token }}, '\') THEN {{ token }}[2:-2]
    ELSE coalesce(try(('"' || replace(regexp_replace(replace(replace({{ token }}[2:-2], '\\', '\u005c'), '\x', '\u00'), '\\([^bfnrtuU])', '\1', 'g'), '"', '\"') || '"') ->> '$'), {{ token }}[2:-2])
END
{%- endmacro %}
