{# The columns that have one value per transaction. See AttributeColumns in sources/attributes.py. #}
{% from 'macros/encodings.sql' import null_if_missing %}
{% from 'macros/labels.sql' import label_text %}
{% from 'macros/normalization.sql' import normalize_text %}
{% from 'macros/parsing.sql' import parse_number %}

{# A row's weight, or NULL unless it is a whole number from 0. Without a `decimal` separator, 1,000 and
   1.000 are ambiguous. #}
{% macro parse_weight(attributes) -%}
{% set cell = attributes.weight.name | identifier %}
{% if attributes.weight.is_number -%}
{% set number = cell %}
{%- else -%}
{% set text = 'trim(%s::VARCHAR)' % cell %}
{% set number %}
{% if attributes.decimal %}{{ parse_number(text, attributes.decimal) }}{% else %}CASE
    WHEN regexp_full_match({{ text }}, '\d+') THEN {{ parse_number(text) }}
    WHEN NOT regexp_full_match({{ text }}, '[1-9]\d{0,2}[.,]\d{3}') THEN coalesce({{ parse_number(text, '.') }}, {{ parse_number(text, ',') }})
END{% endif %}
{%- endset %}
{%- endif %}
CASE WHEN {{ number }} >= 0 AND {{ number }} = trunc({{ number }}) THEN TRY_CAST({{ number }} AS BIGINT) END
{%- endmacro %}

{# The expressions of `attributes`, each after a comma. A row stands for `copies` transactions. #}
{% macro select_attributes(attributes) -%}
{% if attributes.stratum %}, {{ label_text(attributes.stratum) }} AS stratum{% endif %}
{% if attributes.weight %}, {{ attributes.weight.name | identifier }} AS raw_weight, {{ parse_weight(attributes) }} AS copies{% endif %}
{% for column in attributes.groups %}
{% set cell = column.name | identifier %}
{% set text = normalize_text(cell, true, true) if attributes.normalize_whitespace else '(%s::VARCHAR COLLATE C)' % cell %}
, {{ null_if_missing(text if column.is_text else cell, attributes.missing, column) }} AS group_{{ loop.index }}
{%- endfor %}
{%- endmacro %}
