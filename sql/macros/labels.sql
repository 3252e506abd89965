{# Converts label cells to classes. See LabelColumn in sources/labels.py. #}
{% from 'macros/normalization.sql' import normalize_text, fold_text %}
{% from 'macros/encodings.sql' import null_if_missing %}
{% from 'macros/time_zones.sql' import format_if_instant %}

{# The label of a row as text, before variants are merged. #}
{% macro label_text(label) -%}
{{ null_if_missing(normalize_text(format_if_instant(label.column.name | identifier, label.column), true, label.normalize_whitespace), label.missing) }}
{%- endmacro %}

{# The key that all variants of a class share. 007 is a code, not a number. #}
{% macro label_key(text, label) -%}
{% if label.is_numeric -%}
CASE
    WHEN lower({{ text }}) IN ('true', 'false') THEN (lower({{ text }}) = 'true')::DOUBLE::VARCHAR
    WHEN abs(TRY_CAST({{ text }} AS DOUBLE)) < 1e15 AND NOT regexp_matches({{ text }}, '^0\d') THEN TRY_CAST({{ text }} AS DOUBLE)::VARCHAR
    ELSE {{ fold_text(text) if label.fold_case else text }}
END
{%- else -%}
{{ fold_text(text) if label.fold_case else text }}
{%- endif %} COLLATE C
{%- endmacro %}

{# Line breaks are escaped, so that a query with this predicate can be indented. #}
{% macro is_among(classes) -%}
class IN ({{ classes | map('literal') | map('replace', '\n', "' || chr(10) || '") | map('replace', '\r', "' || chr(13) || '") | join(', ') }})
{%- endmacro %}
