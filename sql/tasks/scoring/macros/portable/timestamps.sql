{# `parse_timestamp` of macros/parsing.sql outside DuckDB. A timestamp is its microseconds of local time
   since 0001-01-01, and a time of day those since midnight. The databases' parsers differ in
   what they accept and in what they do with offsets, so text is parsed here. #}
{% import 'tasks/scoring/macros/portable/dialect.sql' as sql %}
{% from 'tasks/scoring/macros/portable/text.sql' import read_cell %}
{% set microseconds_per_second = 1000000 %}
{% set microseconds_per_day = 86400 * microseconds_per_second %}
{% set epoch_day = 719162 %}
{% set separators = '-/.,' ~ sql.whitespace %}
{% set letters = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz' %}
{% set months = 'january february march april may june july august september october november december'.split() %}

{# Splits the date into three tokens and the time of day into four, then validates them. With a zone in
   `field`, text that has a UTC offset gives UTC. Otherwise the offset is dropped. #}
{% macro parse_text(text, field, dialect) -%}
{% macro skip_characters(text, characters) %}{{ sql.strip_characters('LEADING', text, characters, dialect) }}{% endmacro %}
{% macro match_glob(text, pattern) %}{{ sql.match_glob(text, pattern, dialect) }}{% endmacro %}
{% macro divide_integers(dividend, divisor) %}{{ sql.divide_integers(dividend, divisor, dialect) }}{% endmacro %}
{% macro to_integer(text, max_length) -%}
CASE WHEN length({{ text }}) BETWEEN 1 AND {{ max_length }} AND {{ skip_characters(text, sql.digits) }} = '' THEN CAST({{ text }} AS BIGINT) END
{%- endmacro %}
{% set is_time = field.kind == 'time' %}
{% set alphanumerics = sql.digits ~ letters %}
{% set is_month_first = "s.first >= 'A'" ~ ('' if field.day_first else " OR s.middle < 'A'") %}
{% set month %}
CASE lower(s.month){% for name in months %}{% for variant in [name[:3], name] | unique %} WHEN '{{ variant }}' THEN {{ months.index(name) + 1 }}{% endfor %}{% endfor %} END
{%- endset %}
{% set two_digits = '[0-9][0-9]' %}
{% set offset_patterns = ['', two_digits, ':' ~ two_digits, (':' ~ two_digits) * 2] %}
{% set is_offset %}
s.zone <> '' AND ({% for pattern in offset_patterns %}{{ match_glob('s.zone', '[-+]' ~ two_digits ~ pattern) }}{{ ' OR ' if not loop.last }}{% endfor %})
{%- endset %}
{% set is_valid %}
s.year > 0 AND s.month BETWEEN 1 AND 12 AND s.day BETWEEN 1 AND CASE
            WHEN s.month <> 2 THEN CASE WHEN s.month IN (4, 6, 9, 11) THEN 30 ELSE 31 END
            WHEN s.year % 4 = 0 AND s.year % 100 <> 0 OR s.year % 400 = 0 THEN 29 ELSE 28
        END
        AND s.has_valid_separators AND s.minute < 60 AND s.second < 60 AND CASE
{% if is_time %}
            WHEN s.is_time_of_day AND s.suffix <> '' AND NOT (s.has_seconds AND s.may_have_zone AND (s.zone = '' AND s.fraction = '' OR s.is_offset AND s.zone = s.suffix AND substr(s.zone, 2, 2) < '16')) THEN false
{% endif %}
            WHEN s.is_iso THEN (s.hour < 24 OR s.hour = 24 AND s.minute + s.second + s.microsecond = 0) AND (
                s.zone = '' OR s.may_have_zone AND s.suffix IN (s.zone, ' ' || s.zone)
                AND (s.zone IN ('Z', 'UTC') OR s.is_offset OR s.suffix <> s.zone AND {{ skip_characters('s.zone', letters ~ '_/') }} = '')
            )
            WHEN s.fraction NOT IN ('', '.') THEN false
            WHEN s.suffix = '' THEN s.hour < 24
            ELSE lower(s.zone) IN ('am', 'pm') AND s.zone <> s.fraction || s.suffix AND s.hour BETWEEN 1 AND 12
        END
{%- endset %}
{# Days since 0001-01-01, by years that start in March so that a leap day comes last. #}
{% set days = '365 * s.march_year + %s - %s + %s + %s + s.day - 307' % (
    divide_integers('s.march_year', 4), divide_integers('s.march_year', 100), divide_integers('s.march_year', 400), divide_integers('153 * ((s.month + 9) % 12) + 2', 5)
) %}
{% set hour %}
CASE
            WHEN s.hour NOT BETWEEN 1 AND 12 OR lower(s.zone) NOT IN ('am', 'pm') THEN s.hour
            WHEN lower(s.zone) = 'pm' THEN s.hour % 12 + 12
            ELSE s.hour % 12
        END
{%- endset %}
{% set clock = '((%s * 60 + s.minute) * 60 + s.second) * %d + s.microsecond' % (hour, microseconds_per_second) %}
{% set offset %}
CASE
            WHEN NOT s.is_iso THEN 0
            WHEN s.is_offset THEN CAST(substr(s.zone, 1, 1) || '1' AS BIGINT) * (
                {%- for unit in (3600, 60, 1) %}{{ ' + ' if not loop.first }}CAST('0' || substr(replace(s.zone, ':', ''), {{ 2 * loop.index }}, 2) AS BIGINT) * {{ unit }}{% endfor %})
            WHEN s.zone LIKE '%/%' THEN length({{ sql.raise_error('Write timestamps with a UTC offset, or score in DuckDB. This one has a zone name: ', 's.zone', dialect) }})
            ELSE 0
        END
{%- endset %}
{% set result %}
CASE WHEN {{ is_valid }} THEN
{%- if is_time %}
 ({{ clock }}) % CASE WHEN s.is_time_of_day THEN {{ 2 * microseconds_per_day }} ELSE {{ microseconds_per_day }} END
{%- else %}
 ({{ days }}) * {{ microseconds_per_day }} + {{ clock }}{{ ' - %s * %d' % (offset, microseconds_per_second) if field.time_zone }}
{%- endif %} END
{%- endset %}
{% set is_iso = match_glob('s.text', '[0-9][0-9][0-9][0-9]*') %}
{{ sql.evaluate_steps([
    {'text': text},
    {
        'is_iso': 'true',
        'is_time_of_day': 'NOT ' ~ is_iso,
        'text': "CASE WHEN %s THEN s.text ELSE '2000-01-01 ' || nullif(s.text, '') END" % is_iso,
    } if is_time else {
        'is_iso': is_iso,
        'text': 'CASE WHEN %s THEN s.text ELSE %s END' % (is_iso, sql.strip_characters('BOTH', 's.text', separators, dialect)),
    },
    {'after_first': skip_characters('s.text', alphanumerics)},
    {'first': sql.get_prefix('s.text', 's.after_first'), 'after_middle': skip_characters(skip_characters('s.after_first', separators), alphanumerics)},
    {
        'middle': skip_characters(sql.get_prefix('s.after_first', 's.after_middle'), separators),
        'after_last': skip_characters(skip_characters('s.after_middle', separators), sql.digits),
    },
    {
        'last': skip_characters(sql.get_prefix('s.after_middle', 's.after_last'), separators),
        'clock': "CASE WHEN s.after_last = '' THEN '0:0' WHEN s.is_iso THEN %s ELSE %s END" % (
            skip_characters("CASE WHEN substr(s.after_last, 1, 1) = 'T' THEN substr(s.after_last, 2) ELSE s.after_last END", sql.whitespace),
            skip_characters('s.after_last', separators),
        ),
        'separator': 'substr(s.after_first, 1, 1)',
    },
    {
        'has_valid_separators': "NOT s.is_iso OR s.separator IN ('-', '/', '.', ' ') AND s.middle < 'A' AND s.text = s.first || s.separator || s.middle || s.separator || s.last || s.after_last",
        'year': 'CASE WHEN s.is_iso THEN s.first ELSE s.last END',
        'has_short_year': "NOT s.is_iso AND length(s.last) < 3",
        'month': 'CASE WHEN NOT s.is_iso AND (%s) THEN s.first ELSE s.middle END' % is_month_first,
        'day': 'CASE WHEN s.is_iso THEN s.last WHEN %s THEN s.middle ELSE s.first END' % is_month_first,
        'after_hour': skip_characters('s.clock', sql.digits),
    },
    {
        'year': to_integer('s.year', 4),
        'month': 'coalesce(%s, %s)' % (to_integer('s.month', 2), month),
        'day': to_integer('s.day', 2),
        'hour': "CASE WHEN s.after_hour LIKE ':%%' THEN %s END" % to_integer(sql.get_prefix('s.clock', 's.after_hour'), 2),
        'after_minute': skip_characters('substr(s.after_hour, 2)', sql.digits),
    },
    {
        'year': 's.year + CASE WHEN NOT s.has_short_year THEN 0 WHEN s.year < 69 THEN 2000 ELSE 1900 END',
        'minute': 'substr(%s, 2)' % sql.get_prefix('s.after_hour', 's.after_minute'),
        'has_seconds': "s.after_minute LIKE ':%'",
        'after_second': "CASE WHEN s.after_minute LIKE ':%%' THEN %s ELSE s.after_minute END" % skip_characters('substr(s.after_minute, 2)', sql.digits),
    },
    {
        'march_year': 's.year - CASE WHEN s.month < 3 THEN 1 ELSE 0 END',
        'second': "CASE WHEN NOT s.has_seconds THEN '0' ELSE substr(%s, 2) END" % sql.get_prefix('s.after_minute', 's.after_second'),
        'suffix': "CASE WHEN s.has_seconds AND s.after_second LIKE '.%%' THEN %s ELSE s.after_second END" % skip_characters('substr(s.after_second, 2)', sql.digits),
    },
    {
        'minute': to_integer('s.minute', 2),
        'second': to_integer('s.second', 2),
        'fraction': sql.get_prefix('s.after_second', 's.suffix'),
        'microsecond': "CAST(substr(substr(%s, 2) || '000000', 1, 6) AS BIGINT)" % sql.get_prefix('s.after_second', 's.suffix'),
        'zone': 'CASE WHEN s.is_iso THEN trim(s.suffix) ELSE %s END' % skip_characters('s.suffix', separators),
        'may_have_zone': "length(CASE WHEN s.has_seconds THEN s.second ELSE s.minute END) = 2",
    },
    {'is_offset': is_offset, 'may_have_zone': "s.may_have_zone AND s.fraction <> '.'"},
], result, dialect) }}
{%- endmacro %}

{# The microseconds since 1970 of a DATE or TIMESTAMP, or if `is_instant` of a TIMESTAMPTZ in UTC.
   A direct cast does not compile for every type, so the cell goes through its text. #}
{% macro convert_typed_cell(cell, is_instant, dialect) -%}
{% set text = sql.to_text(cell, dialect) %}
{% if dialect == 'postgres' -%}
CASE WHEN {{ text }} NOT LIKE '%infinity' THEN CAST(extract(epoch FROM {{ "(to_json(%s) #>> '{}')::timestamptz" % cell if is_instant else text ~ '::timestamp' }}) * {{ microseconds_per_second }} AS BIGINT) END
{%- elif is_instant -%}
unix_micros(try_cast({{ cell }} AS TIMESTAMP))
{%- else -%}
timestampdiff(MICROSECOND, TIMESTAMP_NTZ '1970-01-01 00:00:00', try_cast({{ text }} AS TIMESTAMP_NTZ))
{%- endif %}
{%- endmacro %}

{% macro parse_cell(cell, field, scorecard) -%}
{% set schema, dialect = scorecard.schema, scorecard.dialect %}
{% set text = read_cell(cell, schema, dialect) %}
{# Spark's default TIMESTAMP is an instant, but also represents what other databases store with no zone. #}
{% set has_typed_instants = dialect == 'postgres' and (field.time_zone or schema.time_zone) or dialect == 'spark' and field.time_zone %}
{% set instant_types = {'postgres': ['timestamptz'], 'spark': ['timestamp']} %}
{% set is_typed_instant = sql.has_type(cell, instant_types, dialect) if has_typed_instants else 'false' %}
{% set parsed %}
{% if field.kind == 'time' or dialect == 'sqlite' and schema.null_tokens -%}
{{ parse_text(text, field, dialect) }}
{%- elif dialect == 'sqlite' -%}
{# SQLite's built-in parser is faster, and is right if formatting its result gives the cell back. #}
CASE
    WHEN substr({{ cell }}, 1, 4) >= '0001' AND CASE length({{ cell }}) WHEN 10 THEN date({{ cell }}, '+0 days') WHEN 19 THEN datetime({{ cell }}, '+0 days') END = replace({{ cell }}, 'T', ' ')
    THEN strftime('%s', {{ cell }}) * {{ microseconds_per_second }} + {{ epoch_day * microseconds_per_day }}
    ELSE {{ parse_text(text, field, dialect) }}
END
{%- else -%}
CASE
    WHEN {{ text if schema.null_tokens else cell }} IS NULL THEN NULL
{% if has_typed_instants %}
    WHEN {{ is_typed_instant }} THEN {{ convert_typed_cell(cell, true, dialect) }} + {{ epoch_day * microseconds_per_day }}
{% endif %}
    WHEN {{ sql.has_type(cell, {'postgres': ['date', 'timestamp', 'timestamptz'], 'spark': ['date', 'timestamp_ntz', 'timestamp']}, dialect) }}
    THEN {{ convert_typed_cell(cell, false, dialect) }} + {{ epoch_day * microseconds_per_day }}
    ELSE {{ parse_text(text, field, dialect) }}
END
{%- endif %}
{%- endset %}
{% if field.kind == 'date' and (field.time_zone or has_typed_instants) -%}
{% set has_offset %}
{{ sql.match_glob(text, '[0-9][0-9][0-9][0-9]*:*[-+Z]*', dialect) }} OR {{ sql.match_glob(text, '*:* UTC*', dialect) }}
{%- endset %}
{% set offsets = scorecard.fetch_utc_offsets(field) %}
{% set local_time %}
s.parsed + CAST({{ microseconds_per_second }} AS BIGINT) * CASE WHEN NOT s.is_instant THEN 0
{%- for start_seconds, offset_seconds in offsets[1:] | reverse %}{{ '\n       ' if loop.index % 3 == 1 }} WHEN s.seconds >= {{ start_seconds }} THEN {{ offset_seconds }}{% endfor %} ELSE {{ offsets[0][1] }} END
{%- endset %}
{{ sql.evaluate_steps([
    {'parsed': parsed, 'is_instant': '(%s)' % (is_typed_instant ~ (' OR ' ~ has_offset if field.time_zone else ''))},
    {'seconds': '%s - %d' % (sql.divide_integers('s.parsed', microseconds_per_second, dialect), epoch_day * 86400)},
], local_time, dialect) }}
{%- else -%}
{{ parsed }}
{%- endif %}
{%- endmacro %}

{# The calendar part of `field` as a number. Sunday is 0. #}
{% macro extract_part(microseconds, field, dialect) -%}
{% set days = sql.divide_integers(microseconds, microseconds_per_day, dialect) %}
{% set unix_days = 'CAST(%s - %d AS INTEGER)' % (days, epoch_day) %}
{% if field.calendar_part == 'hour' -%}
{{ sql.divide_integers(microseconds, 3600 * microseconds_per_second, dialect) }}{{ ' % 24' if field.kind == 'date' }}
{%- elif field.calendar_part == 'weekday' -%}
({{ days }} + 1) % 7
{%- elif dialect == 'sqlite' -%}
(CAST(strftime('%{{ {'year': 'Y', 'day': 'd'}.get(field.calendar_part, 'm') }}', {{ unix_days }} * 86400, 'unixepoch') AS INTEGER){{ ' + 2) / 3' if field.calendar_part == 'quarter' else ')' }}
{%- else -%}
extract({{ field.calendar_part }} FROM DATE '1970-01-01' + {{ unix_days }})
{%- endif %}
{%- endmacro %}
