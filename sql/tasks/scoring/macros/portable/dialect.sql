{# The syntax that differs between DuckDB, PostgreSQL, SQLite and Spark. The other files in this
   directory build on these, and avoid regular expressions, which SQLite lacks. #}
{% set digits = '0123456789' %}
{% set whitespace = ' \t\n\x0b\x0c\r' %}

{% macro quote_name(name, dialect) -%}
{{ name | spark_identifier if dialect == 'spark' else name | identifier }}
{%- endmacro %}

{# Spark substitutes ${variable} even inside a string literal. #}
{% macro quote_text(text, dialect) -%}
{{ text | spark_literal | replace('${', '\\u0024{') if dialect == 'spark' else text | literal }}
{%- endmacro %}

{# A constant set of characters. Invisible ones are escaped, so that an editor cannot change them. #}
{% macro quote_characters(characters, dialect) -%}
{% if characters.isprintable() -%}
{{ quote_text(characters, dialect) }}
{%- elif dialect == 'sqlite' -%}
({% for group in characters | batch(100) %}char({{ group | map('code_point') | join(', ') }}){{ ' || ' if not loop.last }}{% endfor %})
{%- else -%}
{{ 'E' if dialect == 'postgres' }}'{% for c in characters %}{{ c if c.isprintable() and c not in "\\'" else ('\\u%04x' if c < '\U00010000' else '\\U%08x') % (c | code_point) }}{% endfor %}'
{%- endif %}
{%- endmacro %}

{% macro to_double(value, dialect) -%}
CAST({{ value }} AS {{ {'postgres': 'DOUBLE PRECISION', 'sqlite': 'REAL'}.get(dialect, 'DOUBLE') }})
{%- endmacro %}

{% macro quote_infinity(sign, dialect) -%}
{{ '(%s9e999)' % sign if dialect == 'sqlite' else to_double("'%sInfinity'" % sign, dialect) }}
{%- endmacro %}

{% macro quote_number(value, dialect) -%}
{{ value | number if value is finite else quote_infinity('-' if value < 0 else '', dialect) }}
{%- endmacro %}

{# Text that compares by code point, whatever the collation of its column. #}
{% macro to_text(value, dialect) -%}
{{ {
    'postgres': '(CAST(%s AS TEXT) COLLATE "C")',
    'sqlite': '(CAST(%s AS TEXT) COLLATE BINARY)',
    'spark': 'CAST(%s AS STRING)',
}[dialect] % value }}
{%- endmacro %}

{# Whether `value` has one of `types`, a list of type names for each dialect. #}
{% macro has_type(value, types, dialect) -%}
{% set names = types[dialect] | map('literal') | join(', ') %}
{% if dialect == 'postgres' -%}
pg_typeof({{ value }}) IN ({{ names | replace("',", "'::regtype,") }}::regtype)
{%- else -%}
{{ "substring_index(typeof(%s), '(', 1)" % value if dialect == 'spark' else 'typeof(%s)' % value }} IN ({{ names }})
{%- endif %}
{%- endmacro %}

{% macro divide_integers(dividend, divisor, dialect) -%}
(({{ dividend }}) {{ 'div' if dialect == 'spark' else '/' }} {{ divisor }})
{%- endmacro %}

{# `side` is LEADING, TRAILING or BOTH. #}
{% macro strip_characters(side, text, characters, dialect) -%}
{% if dialect == 'sqlite' -%}
{{ {'LEADING': 'ltrim', 'TRAILING': 'rtrim', 'BOTH': 'trim'}[side] }}({{ text }}, {{ quote_characters(characters, dialect) }})
{%- else -%}
trim({{ side }} {{ quote_characters(characters, dialect) }} FROM {{ text }})
{%- endif %}
{%- endmacro %}

{# `text` without `suffix`. #}
{% macro get_prefix(text, suffix) -%}
substr({{ text }}, 1, length({{ text }}) - length({{ suffix }}))
{%- endmacro %}

{# A full match of a regular expression. Not for SQLite. #}
{% macro match_regex(text, pattern, dialect) -%}
{% if dialect == 'postgres' -%}
{{ text }} ~ {{ quote_characters('^(?:' ~ pattern ~ ')$', dialect) }}
{%- else -%}
{{ text }} RLIKE {{ quote_characters('(?s)^(?:' ~ pattern ~ ')\\z', dialect) }}
{%- endif %}
{%- endmacro %}

{# A full match of a pattern of `*`, [classes], and characters that are literal in a regex too. #}
{% macro match_glob(text, pattern, dialect) -%}
({{ text ~ ' GLOB ' ~ quote_characters(pattern, dialect) if dialect == 'sqlite' else match_regex(text, pattern | replace('*', '.*'), dialect) }})
{%- endmacro %}

{# Aborts the query with `message` and `text`. Only Spark has a function for that: the others get an
   invalid argument, which their errors quote. #}
{% macro raise_error(message, text, dialect) -%}
{{ {
    'postgres': 'CAST(CAST(%s AS INTEGER) AS TEXT)',
    'sqlite': "json_extract('{}', %s)",
    'spark': 'raise_error(%s)',
}[dialect] % (quote_text(message, dialect) ~ ' || ' ~ text) }}
{%- endmacro %}

{# One expression that evaluates `steps` in order, each once, and then `result`. A step maps names
   to expressions, which later steps and `result` read as s.<name>. #}
{% macro evaluate_steps(steps, result, dialect) -%}
{% set state = namespace(names=[], sql='') %}
{% for step in steps %}
{% set remaining_sql = (steps[loop.index:] | map('items') | map('list') | list | string) ~ result %}
{% set columns = namespace(pairs=step.items() | list) %}
{% for name in state.names if name not in step and 's.' ~ name in remaining_sql %}
{% set columns.pairs = columns.pairs + [(name, 's.' ~ name)] %}
{% endfor %}
{% set state.names = columns.pairs | map('first') | list %}
{% set select_list %}{% for name, value in columns.pairs %}{{ value }} AS {{ name }}{{ ', ' if not loop.last }}{% endfor %}{% endset %}
{% if dialect == 'spark' %}
{% set state.sql = 'array(struct(%s))' % select_list if loop.first else 'transform(%s,\n    s -> struct(%s))' % (state.sql, select_list) %}
{% else %}
{% set source = '' if loop.first else ' FROM step_%d AS s' % loop.index0 %}
{% set state.sql = state.sql ~ ('' if loop.first else ',') ~ '\n    step_%d AS (SELECT %s%s %s)' % (loop.index, select_list, source, prevent_inlining(dialect)) %}
{% endif %}
{% endfor %}
{% if dialect == 'spark' -%}
transform({{ state.sql }},
    s -> {{ result }})[0]
{%- else -%}
(WITH{{ state.sql }}
    SELECT {{ result }} FROM step_{{ steps | length }} AS s)
{%- endif %}
{%- endmacro %}

{# Ends a subquery whose expressions the planner would otherwise repeat at each use. #}
{% macro prevent_inlining(dialect) -%}
{{ {'postgres': 'OFFSET 0', 'sqlite': 'LIMIT -1 OFFSET 0'}.get(dialect, '') }}
{%- endmacro %}
