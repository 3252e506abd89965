{# `parse_number` of macros/parsing.sql outside DuckDB. Text that is not a number gives NULL, never an error. #}
{% import 'tasks/scoring/macros/portable/dialect.sql' as sql %}
{% from 'tasks/scoring/macros/portable/text.sql' import read_cell, null_if_missing %}
{% set currencies = '$€£¥' %}

{# Whether s.text has thousands separators, a decimal separator and signs only where they belong. #}
{% macro is_formatted(decimal_separator, group_separators, dialect) -%}
{% if dialect != 'sqlite' -%}
{% set group = '[' ~ group_separators ~ ']' %}
{{ sql.match_regex('s.text', '[-+−]?[$€£¥]? ?[-+−]?([0-9]{1,3}(' ~ group ~ '[0-9]{2,3})*' ~ group ~ '[0-9]{3}|[0-9]*)([' ~ decimal_separator ~ '][0-9]+)?([eE][-+]?[0-9]+)?[ \u00a0]?[$€£¥%]?', dialect) }}
{%- else -%}
{% set digit = '[0-9]' %}
{% set checks %}
trim({{ sql.get_prefix('s.text', 's.unsigned') }}, '-+−') IN ('', ' '{% for symbol in currencies %}, '{{ symbol }}', '{{ symbol }} '{% endfor %})
        AND s.text NOT GLOB '*[ $€£¥]+[-−]*' AND s.text NOT GLOB '+[-−][ $€£¥]*'
        AND (length(s.unsigned) - length(s.body) < 2 OR {{ sql.match_glob('s.unsigned', '*[0-9][ \u00a0][$€£¥%]', dialect) }})
        AND (s.fraction = '' OR s.fraction GLOB '[eE]*' OR s.fraction GLOB '{{ decimal_separator }}[0-9]*') AND substr(s.fraction, 2) NOT GLOB '*[^-+0-9eE]*'
        AND (s.integer_part NOT GLOB '*[^0-9]*' OR s.integer_part GLOB '[0-9]*[^0-9]{{ digit * 3 }}' AND s.integer_part NOT GLOB '*{{ digit * 4 }}*'
            AND s.integer_part NOT GLOB '*[^0-9][^0-9]*' AND s.integer_part NOT GLOB '*[^0-9][0-9][^0-9]*')
{%- endset %}
{{ sql.evaluate_steps([
    {'text': 's.text', 'unsigned': sql.strip_characters('LEADING', 's.text', '-+− ' ~ currencies, dialect)},
    {'body': sql.strip_characters('TRAILING', 's.unsigned', ' \u00a0%' ~ currencies, dialect)},
    {'fraction': sql.strip_characters('LEADING', 's.body', sql.digits ~ group_separators, dialect)},
    {'integer_part': sql.get_prefix('s.body', 's.fraction')},
], checks, dialect) }}
{%- endif %}
{%- endmacro %}

{# s.text in the form that a cast accepts, if it is a number with this `decimal_separator`. #}
{% macro remove_formatting(decimal_separator, dialect) -%}
{% set group_separators = ('.' if decimal_separator == ',' else ',') ~ " '’\u00a0\u202f" %}
{% set removed = group_separators ~ currencies ~ '%' %}
CASE WHEN {{ is_formatted(decimal_separator, group_separators, dialect) }} THEN
{%- if dialect == 'sqlite' %}
 replace(replace({{ 'replace(' * removed | length }}s.text{% for character in removed %}, {{ sql.quote_characters(character, dialect) }}, ''){% endfor %}, '−', '-'), ',', '.')
{%- else %}
 translate(s.text, {{ sql.quote_characters(decimal_separator ~ '−' ~ removed, dialect) }}, '.-')
{%- endif %} END
{%- endmacro %}

{# Whether `text` has digits with an optional sign, decimal point and exponent, and nothing else. #}
{% macro is_numeric_literal(text, dialect) -%}
{% if dialect == 'sqlite' -%}
{# The comparison converts `text` only if all of it is a number. #}
CAST({{ text }} AS REAL) = {{ text }}
{%- else -%}
{{ sql.match_regex(text, '[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?', dialect) }}
{%- endif %}
{%- endmacro %}

{# s.text as a double. PostgreSQL raises an error where the others round to 0 or infinity. #}
{% macro cast_to_double(dialect) -%}
CASE
{% if dialect == 'postgres' %}
        WHEN s.text ~ '^[-+]?[0-9]{1,99}([.][0-9]{0,99})?$' THEN s.text::float8
        WHEN {{ is_numeric_literal('s.text', dialect) }} THEN CASE
            WHEN s.text ~ '^[-+0.]*([eE]|$)|[eE]-0*[1-9][0-9]{3}' THEN 0
            WHEN CASE WHEN s.text ~ '[eE][+]?0*[1-9][0-9]{3}' THEN true ELSE abs(s.text::numeric) > 1.7976931348623158e308 END
            THEN CASE WHEN s.text LIKE '-%' THEN '-Infinity' ELSE 'Infinity' END::float8
            WHEN abs(s.text::numeric) < 2.5e-324 THEN 0
            ELSE s.text::float8
        END
{% else %}
        WHEN {{ is_numeric_literal('s.text', dialect) }} THEN {{ sql.to_double('s.text', dialect) }}
{% endif %}
        WHEN lower(s.text) IN ('inf', '+inf', 'infinity', '+infinity') THEN {{ sql.quote_infinity('', dialect) }}
        WHEN lower(s.text) IN ('-inf', '-infinity') THEN {{ sql.quote_infinity('-', dialect) }}
    END
{%- endmacro %}

{% macro parse_text(text, decimal_separator, dialect) -%}
{% set stripped = sql.strip_characters('BOTH', 's.text', sql.whitespace, dialect) %}
{# DuckDB's cast also accepts whitespace around a number, the sign +-, and an underscore between two digits. #}
{% set without_underscores %}
CASE WHEN s.text LIKE '%!_%' ESCAPE '!' AND NOT {{ sql.match_glob("' ' || s.text || ' '", '*[^0-9]_*', dialect) }} AND NOT {{ sql.match_glob("s.text || ' '", '*_[^0-9]*', dialect) }} THEN replace({{ stripped }}, '_', '') ELSE {{ stripped }} END
{%- endset %}
{% set formatted = remove_formatting(decimal_separator or '.', dialect) %}
{% set digits = formatted if decimal_separator == ',' else 'CASE WHEN %s THEN s.text ELSE coalesce(%s, %s) END' % (is_numeric_literal('s.text', dialect), formatted, without_underscores) %}
{% set digits = "ltrim(replace(' ' || %s, ' +-', '-'))" % digits %}
{{ sql.evaluate_steps([{'text': text}, {'text': digits}], cast_to_double(dialect), dialect) }}
{%- endmacro %}

{% macro parse_cell(cell, field, scorecard) -%}
{% set schema, dialect = scorecard.schema, scorecard.dialect %}
{% set text = sql.to_text(cell, dialect) %}
{# A direct cast does not compile for every type, and a FLOAT represents its shortest decimal. #}
{% set double = sql.to_double(cell if field.is_exact or dialect == 'sqlite' else text, dialect) %}
{% macro null_if_nan(value) -%}
{{ value if dialect == 'sqlite' else 'nullif(%s, %s)' % (value, sql.to_double("'NaN'", dialect)) }}
{%- endmacro %}
{% macro null_if_missing_double(value) -%}
{{ 'nullif(' * schema.null_doubles | length }}{{ null_if_nan(value) }}{% for token in schema.null_doubles %}, {{ token | number }}){% endfor %}
{%- endmacro %}
CASE
    WHEN {{ sql.has_type(cell, {'postgres': ['float8'], 'sqlite': ['real'], 'spark': ['double']}, dialect) }} THEN {{ null_if_missing_double(double) }}
{% if dialect != 'sqlite' %}
    WHEN {{ sql.has_type(cell, {'postgres': ['float4'], 'spark': ['float']}, dialect) }} THEN {{ null_if_missing_double(sql.to_double(text, dialect)) }}
{% endif %}
    WHEN {{ sql.has_type(cell, {'postgres': ['int2', 'int4', 'int8', 'numeric'], 'sqlite': ['integer'], 'spark': ['tinyint', 'smallint', 'int', 'bigint', 'decimal']}, dialect) }}
    THEN {{ null_if_nan(sql.to_double(null_if_missing(text, schema, dialect), dialect) if schema.null_tokens else double) }}
    ELSE {{ parse_text(read_cell(cell, schema, dialect), field.decimal_separator, dialect) }}
END
{%- endmacro %}
