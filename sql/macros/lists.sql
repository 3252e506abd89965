{# Parses a flat list, tuple, set or array as Python, NumPy, JSON, R or PostgreSQL writes it. #}
{% from 'macros/parsing.sql' import is_null_token, unquote_string %}
{% set string = "'(?:[^'\\\\]|\\\\.)*'|\"(?:[^\"\\\\]|\\\\.)*\"" %}
{# A word without quotes may contain an apostrophe, or parentheses as in np.str_('a'). #}
{% set word = "[^][(){}'\":,\\s.](?:[^][(){}:,]|\\((?:%s|[^()])*\\))*" % string %}
{% set elements = '\\s*((?:(?:%s|\\.?%s)[\\s,]*)*)' % (string, word) %}
{% set pattern = '(?s)\\s*(?:frozenset\\(|array\\()?(?:\\[%s\\]|\\{%s\\}|(?:c|set|frozenset)?\\(%s\\))\\)?\\s*' % (elements, elements, elements) %}

{% macro replace_nbsp(text) %}replace({{ text }}, chr(160), ' '){% endmacro %}

{# Whether `text` is a list, or is missing. #}
{% macro is_list_literal(text) -%}
(regexp_full_match({{ replace_nbsp(text) }}, {{ pattern | literal }}) OR {{ is_null_token(text) }} OR {{ text }} = 'None')
{%- endmacro %}

{# The elements as text. Text that is no list gives NULL. #}
{% macro parse_list_literal(text) -%}
list_transform(
    list_transform(
        [regexp_replace(
            nullif(regexp_extract(regexp_replace({{ replace_nbsp(text) }}, '(?s)^\s*(?:frozenset|array)\((.+)\)\s*$', '\1'), '(?s)^\s*\w*[\[({](.*)[\])}]\s*$', 1), ''),
            {{ ('np\\.\\w+\\((%s|[^)]*)\\)|\\bu(%s)|(%s)' % (string, string, string)) | literal }}, '\1\2\3', 'g'
        )],
        {# NumPy separates numbers by spaces alone. #}
        lambda body: CASE WHEN regexp_full_match(body, '[-\d.\s]*') THEN regexp_extract_all(body, '\S+') ELSE regexp_extract_all(body, {{ (string ~ '|[^,\\s](?:[^,]*[^,\\s])?') | literal }}) END
    )[1],
    lambda token: CASE WHEN token NOT IN ('None', 'null', 'NULL', 'nan', 'NaN', 'NA') THEN {{ unquote_string('token') | indent }} END
)
{%- endmacro %}
