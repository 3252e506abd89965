{# DuckDB's functions in Spark's dialect. #}

{# Evaluates `value` once, and the caller's expression with it as `name`. #}
{% macro bind(name, value) -%}
transform(array({{ value }}), {{ name }} -> {{ caller() | trim }})[0]
{%- endmacro %}

{% macro collect_sorted(value, keys) -%}
transform(array_sort(collect_list(struct({% for key in keys %}{{ key }} AS key_{{ loop.index }}, {% endfor %}{{ value }} AS value))), pair -> pair.value)
{%- endmacro %}

{% macro map_filtered(value, variable, elements, condition) -%}
transform(filter({{ elements }}, {{ variable }} -> {{ condition }}), {{ variable }} -> {{ value }})
{%- endmacro %}

{# The 1-based indexes of `elements` in sorted order. #}
{% macro grade_list(elements, is_ascending) -%}
transform(sort_array(transform({{ elements }}, (raremine_key, raremine_at) -> struct(raremine_key AS key, raremine_at + 1 AS at)), {{ is_ascending }}), pair -> pair.at)
{%- endmacro %}

{# DuckDB's name for the types that the templates test. #}
{% macro get_type_name(value) -%}
CASE typeof({{ value }}) WHEN 'string' THEN 'VARCHAR' WHEN 'timestamp_ntz' THEN 'TIMESTAMP' ELSE upper(typeof({{ value }})) END
{%- endmacro %}

{# Java also parses 5d, 5f and hexadecimal text, and does not parse 1_000. #}
{% macro parse_double(value) -%}
try_cast(regexp_replace(regexp_replace(string({{ value }}), '(?<=\\d)_(?=\\d)', ''), '(?i)[\\d.][df]\\s*$|x', '?') AS DOUBLE)
{%- endmacro %}

{# DuckDB also accepts slashes in a date, and ignores AM and PM. #}
{% macro parse_timestamp(value) -%}
try_cast(regexp_replace(translate(string({{ value }}), '/', '-'), '(?i) [ap]m$', '') AS TIMESTAMP_NTZ)
{%- endmacro %}

{# Spark's TIME type is disabled by default, so a time is a timestamp on 1970-01-01. #}
{% macro parse_time(value) -%}
try_cast('1970-01-01 ' || string({{ value }}) AS TIMESTAMP_NTZ)
{%- endmacro %}

{# The first of `patterns` that matches. Text is parsed as UTC, since the session's zone may lack its
   time. A two-digit year is from 1969 to 2068. #}
{% macro parse_formats(text, patterns) -%}
get(array_compact(transform(array({{ patterns | join(', ') }}), raremine_pattern -> {% call bind('raremine_time', "timestampadd(MICROSECOND, unix_micros(try_to_timestamp(%s || ' Z', raremine_pattern || ' X')), TIMESTAMP_NTZ '1970-01-01')" % text) %}
if(year(raremine_time) > 2068 AND NOT contains(raremine_pattern, 'yyyy'), raremine_time - INTERVAL 100 YEARS, raremine_time)
{% endcall %})), 0)
{%- endmacro %}

{# Java uses an exponent outside [1e-3, 1e7), as in 1.0E7, and DuckDB outside [1e-4, 1e16), as in 1e+16. #}
{% macro format_double(value) -%}
{% call bind('raremine_text', 'string(%s)' % value) %}
CASE
    WHEN NOT contains(raremine_text, 'E') THEN replace(raremine_text, 'Infinity', 'inf')
    WHEN int(substring_index(raremine_text, 'E', -1)) BETWEEN -4 AND 15 THEN regexp_replace(string(CAST(raremine_text AS DECIMAL(38, 21))), '(?<!\\.)0+$', '')
    ELSE regexp_replace(substring_index(raremine_text, 'E', 1), '\\.0$', '') || format_string('e%+03d', int(substring_index(raremine_text, 'E', -1)))
END
{% endcall %}
{%- endmacro %}
