{# Converts values to their codes in a Domain (tasks/scoring/domains.py), and codes to weights. With
   `schema.has_item_lists`, a transaction has a list of codes, which in SQLite is a JSON array. #}
{% import 'tasks/scoring/macros/portable/dialect.sql' as sql %}
{% from 'macros/parsing.sql' import is_null_token %}
{% from 'tasks/scoring/macros/conditions.sql' import compare_value, get_field_value %}
{% from 'tasks/scoring/macros/field_values.sql' import read_text %}
{% from 'tasks/scoring/macros/portable/text.sql' import read_cell %}

{% macro read_domain_cell(scorecard, domain) -%}
{% set cell = 'source.' ~ sql.quote_name(domain.field.column, scorecard.dialect) %}
{{ read_cell(cell, scorecard.schema, scorecard.dialect) if scorecard.is_portable else read_text(cell, scorecard.schema) }}
{%- endmacro %}

{# A binary search, since Spark's maps and CASE are linear. `entries` are sorted pairs of text and code. #}
{% macro search_code(value, entries) -%}
{% set middle = entries | length // 2 %}
{% if entries | length <= 8 -%}
CASE {{ value }}{% for text, code in entries %} WHEN {{ sql.quote_text(text, 'spark') }} THEN {{ code }}{% endfor %} END
{%- else -%}
if({{ value }} < {{ sql.quote_text(entries[middle][0], 'spark') }},
{{ search_code(value, entries[:middle]) }},
{{ search_code(value, entries[middle:]) }})
{%- endif %}
{%- endmacro %}

{# The code of the row's value or, if given, of the list element `item`. #}
{% macro encode_value(scorecard, domain, item=none) -%}
{% set texts = scorecard.dialect not in ('postgres', 'sqlite') and scorecard.list_text_values(domain) %}
{% if texts and scorecard.dialect == 'spark' -%}
coalesce({{ search_code(item or get_field_value(scorecard, domain.field), scorecard.sort_codes(texts)) }}, CASE
{%- elif texts -%}
coalesce(enum_code(TRY_CAST({{ item or get_field_value(scorecard, domain.field) }} AS ENUM({{ texts | map('literal') | join(', ') }})))::INTEGER + 1, CASE
{%- else -%}
CASE
{%- for condition in domain.conditions %}

    WHEN {{ compare_value(scorecard, condition, item or get_field_value(scorecard, condition.field)) }} THEN {{ loop.index }}
{%- endfor %}
{% endif %}

{% if item %}
    WHEN {{ "coalesce(%s, '') = ''" % item if domain.field.kind in ('item', 'text') else item ~ ' IS NULL' }} THEN {{ domain.missing_code }}
{% else %}
{% set text = read_domain_cell(scorecard, domain) %}
    WHEN {{ is_null_token("coalesce(%s, '')" % text) if domain.skips_null_tokens else "coalesce(%s, '') = ''" % text }} THEN {{ domain.missing_code }}
{% endif %}
    ELSE {{ domain.unseen_code }}
END{{ ')' if texts }}
{%- endmacro %}

{# The codes of the transaction's distinct items. #}
{% macro encode_items(scorecard, domain) -%}
{% set items, dialect = get_field_value(scorecard, domain.field), scorecard.dialect %}
{% set code = encode_value(scorecard, domain, 'raremine_item') %}
{% if dialect == 'postgres' -%}
ARRAY(SELECT {{ code }} FROM (SELECT DISTINCT unnest({{ items }}) AS raremine_item) AS items)
{%- elif dialect == 'sqlite' -%}
(SELECT json_group_array({{ code }}) FROM (SELECT DISTINCT value AS raremine_item FROM json_each({{ items }})))
{%- elif dialect == 'spark' -%}
transform(array_distinct(coalesce({{ items }}, array())), raremine_item -> {{ code }})
{%- else -%}
list_transform(list_distinct(coalesce({{ items }}, [])), lambda raremine_item: {{ code }})
{%- endif %}
{%- endmacro %}

{# A select list with the code, or the codes, of each domain. #}
{% macro encode_domains(scorecard) -%}
{% for domain in scorecard.domains %}
{{ (encode_items if scorecard.schema.has_item_lists else encode_value)(scorecard, domain) }} AS raremine_code_{{ loop.index }}{{ ',' if not loop.last }}
{% endfor %}
{%- endmacro %}

{# An aggregate that gives the items of a transaction's rows as one list. #}
{% macro collect_items(scorecard, value) -%}
{% set list = {'postgres': 'array_agg', 'sqlite': 'json_group_array', 'spark': 'collect_list'}.get(scorecard.dialect, 'list') ~ '(' ~ value ~ ')' %}
{{ 'flatten(%s)' % list if scorecard.schema.has_multiple_items else list }}
{%- endmacro %}

{# The element of `weights` at `code`. A list as text is one constant, which is faster to plan. #}
{% macro look_up_weight(weights, code, dialect) -%}
{% if dialect == 'postgres' -%}
(CAST('{{ '{' ~ weights | join(', ') ~ '}' }}' AS DOUBLE PRECISION[]))[{{ code }}]
{%- elif dialect == 'sqlite' -%}
CASE {{ code }}{% for weight in weights %} WHEN {{ loop.index }} THEN {{ weight | number }}{% endfor %} END
{%- elif dialect == 'spark' -%}
element_at(array({{ weights | join('D, ') }}D), {{ code }})
{%- else -%}
('{{ weights }}'::DOUBLE[])[{{ code }}]
{%- endif %}
{%- endmacro %}

{% macro sum_item_weights(weights, codes, dialect) -%}
{% set weight = look_up_weight(weights, 'value', dialect) %}
{% if dialect == 'postgres' -%}
(SELECT coalesce(sum({{ weight }}), 0) FROM unnest({{ codes }}) AS codes(value))
{%- elif dialect == 'sqlite' -%}
(SELECT total({{ weight }}) FROM json_each({{ codes }}))
{%- elif dialect == 'spark' -%}
aggregate({{ codes }}, 0D, (total, value) -> total + {{ weight }})
{%- else -%}
coalesce(list_sum(list_select('{{ weights }}'::DOUBLE[], {{ codes }})), 0)
{%- endif %}
{%- endmacro %}
