{# `normalize_text` and `fold_text` of macros/normalization.sql outside DuckDB. A model compares text only
   with constants, so only characters that normalize to those are mapped. See tasks/scoring/unicode.py. #}
{% import 'tasks/scoring/macros/portable/dialect.sql' as sql %}

{# Applies `replacements`, a dict from old to new text, in order. Not for PostgreSQL. #}
{% macro replace_all(text, replacements, dialect) -%}
{% if not replacements -%}
{{ text }}
{%- elif dialect == 'spark' -%}
aggregate(array({% for pair in replacements.items() %}array({{ pair | map('spark_literal') | join(', ') }}){{ ', ' if not loop.last }}{% endfor %}), {{ text }}, (text, pair) -> replace(text, pair[0], pair[1]))
{%- else -%}
(WITH RECURSIVE replaced(i, text, pairs) AS (
        SELECT 0, {{ text }}, {{ replacements.items() | list | tojson | string | literal }}
        UNION ALL
        SELECT i + 1, replace(text, json_extract(pairs, '$[' || i || '][0]'), json_extract(pairs, '$[' || i || '][1]')), pairs
        FROM replaced WHERE i < {{ replacements | length }}
    ) SELECT text FROM replaced WHERE i = {{ replacements | length }})
{%- endif %}
{%- endmacro %}

{% macro trim_whitespace(text, dialect) -%}
{{ sql.strip_characters('BOTH', 'replace(%s, %s, \' \')' % (text, sql.quote_characters('\u00a0', dialect)), ' \t\n\r\u200b\u202f\u3000\ufeff', dialect) }}
{%- endmacro %}

{% macro null_if_missing(text, schema, dialect) -%}
{% if schema.null_tokens -%}
CASE WHEN {{ text }} NOT IN ({% for token in schema.null_tokens %}{{ sql.quote_text(token, dialect) }}{{ ', ' if not loop.last }}{% endfor %}) THEN {{ text }} END
{%- else -%}
{{ text }}
{%- endif %}
{%- endmacro %}

{# The text of a cell that contains a number, a date or a time. #}
{% macro read_cell(cell, schema, dialect) -%}
{% set text = sql.to_text(cell, dialect) %}
{{ null_if_missing(trim_whitespace(text, dialect) if schema.normalize_whitespace else text, schema, dialect) }}
{%- endmacro %}

{% macro fold_text(text, folding, dialect) -%}
{% set translated = 'translate(%s, %s, %s)' % (text, sql.quote_characters(folding | join, dialect), sql.quote_characters(folding.values() | join, dialect)) %}
{% if dialect == 'sqlite' -%}
replace(replace(replace({{ replace_all(text, folding, dialect) }}, ' ', ' ' || char(64976)), char(64976) || ' ', ''), char(64976), '')
{%- else -%}
regexp_replace({{ translated }}, ' +', ' '{{ ", 'g'" if dialect == 'postgres' }})
{%- endif %}
{%- endmacro %}

{# A cell as text that equals a constant of `field` exactly when it does in DuckDB. #}
{% macro normalize_cell(cell, field, scorecard) -%}
{% set schema, dialect = scorecard.schema, scorecard.dialect %}
{% set text = sql.to_text(cell, dialect) %}
{% if dialect == 'sqlite' and scorecard.has_boolean_values(field) %}
{# SQLite stores a boolean as an integer. #}
{% set text = "CASE typeof(%s) || %s WHEN 'integer1' THEN 'true' WHEN 'integer0' THEN 'false' ELSE %s END" % (cell, cell, text) %}
{% endif %}
{% if not (schema.normalize_whitespace or schema.fold_case) -%}
{{ null_if_missing(text, schema, dialect) }}
{%- else -%}
{% set mappings = scorecard.build_text_mappings(field) %}
{% set composed = 'normalize(%s, NFC)' % trim_whitespace(text, dialect) if dialect == 'postgres' else replace_all(trim_whitespace(text, dialect), mappings.composition, dialect) %}
{% set nullable_text = null_if_missing('s.text', schema, dialect) %}
CASE
    WHEN NOT {{ sql.match_glob(text, '*[^ -~]*', dialect) }} AND ' ' || {{ text }} || ' ' NOT LIKE '%  %'
    THEN {{ 'lower' if schema.fold_case }}({{ null_if_missing(text, schema, dialect) }})
    ELSE {{ sql.evaluate_steps([{'text': composed if schema.normalize_whitespace else text}], fold_text(nullable_text, mappings.folding, dialect) if schema.fold_case else nullable_text, dialect) }}
END
{%- endif %}
{%- endmacro %}

{# A transaction key of a file. Any key may equal any other, so composing it takes all of Unicode's
   tables, which only PostgreSQL has. #}
{% macro normalize_key(cell, dialect) -%}
{% set text = "nullif(%s, '')" % trim_whitespace(sql.to_text(cell, dialect), dialect) %}
{% if dialect == 'postgres' -%}
normalize({{ text }}, NFC)
{%- else -%}
CASE
    WHEN {{ sql.match_glob(text, '*[\u0300-\u036f\u1161-\u11c2\u3099\u309a]*', dialect) }}
    THEN {{ sql.raise_error('Convert the transaction keys to Unicode NFC, or score in DuckDB or PostgreSQL. This key has a combining character: ', text, dialect) }}
    ELSE {{ text }}
END
{%- endif %}
{%- endmacro %}
