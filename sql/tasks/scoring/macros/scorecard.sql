{# Evaluates the patterns of a scorecard on raw rows. See tasks/scoring/scorecard.py. #}
{% import 'tasks/scoring/macros/portable/dialect.sql' as sql %}
{% import 'tasks/scoring/macros/codes.sql' as codes %}
{% from 'macros/keys.sql' import key_value %}
{% from 'tasks/scoring/macros/conditions.sql' import contains_element, evaluate_condition, get_field_value %}
{% from 'tasks/scoring/macros/field_values.sql' import parse_field %}
{% from 'tasks/scoring/macros/portable/text.sql' import normalize_key %}

{% macro has_item(scorecard, condition) -%}
{% if scorecard.is_coded -%}
{% set domain_index, code = scorecard.codes[condition] %}
{% set column = 'raremine_code_' ~ (domain_index + 1) %}
{{ contains_element(column, code, scorecard.dialect) if scorecard.schema.has_item_lists else column ~ ' = ' ~ code }}
{%- elif scorecard.schema.keys -%}
raremine_has_{{ scorecard.conditions.index(condition) + 1 }} = 1
{%- else -%}
{{ evaluate_condition(scorecard, condition) }}
{%- endif %}
{%- endmacro %}

{# `root` is an item that is known to be present. #}
{% macro match_pattern(scorecard, pattern, root=none) -%}
{% set items = pattern.items | reject('eq', root) | list %}
{% for condition in items %}{{ ' AND ' if not loop.first }}{{ has_item(scorecard, condition) }}{% endfor %}
{%- for condition in pattern.negated %}{{ ' AND ' if items or not loop.first }}NOT coalesce({{ has_item(scorecard, condition) }}, false){% endfor %}
{%- endmacro %}

{# Terms are summed in groups, as databases limit the depth of an expression. #}
{% macro sum_terms(terms) -%}
{% for group in terms | batch(50) %}
{{ '+ ' if not loop.first }}(
{% for term in group %}
    {{ '+ ' if not loop.first }}{{ caller(term) }}
{% endfor %}
)
{%- else %}0{% endfor %}
{%- endmacro %}

{% macro sum_weights(scorecard, patterns, root=none) -%}
{% call(pattern) sum_terms(patterns) -%}
CASE WHEN {{ match_pattern(scorecard, pattern, root) }} THEN {{ sql.to_double(pattern.weight | number, scorecard.dialect) }} ELSE 0 END
{%- endcall %}
{%- endmacro %}

{# See PatternIndex in tasks/scoring/scorecard.py. #}
{% macro compute_margin(scorecard, class_index) -%}
{% set index, dialect = scorecard.index_patterns(class_index), scorecard.dialect %}
{{ sql.to_double(scorecard.intercepts[class_index] | number, dialect) }}
{%- if index.lookups %}

+ {% call(lookup) sum_terms(index.lookups) -%}
{{ (codes.sum_item_weights if scorecard.schema.has_item_lists else codes.look_up_weight)(lookup.weights, 'raremine_code_' ~ (lookup.domain_index + 1), dialect) }}
{%- endcall %}
{% endif %}
{%- if index.switches %}

+ {% call(switch) sum_terms(index.switches) -%}
CASE{% for root, patterns in switch.items() %} WHEN {{ has_item(scorecard, root) }} THEN {{ sum_weights(scorecard, patterns.values(), root) }}{% endfor %} ELSE 0 END
{%- endcall %}
{% endif %}
{%- if index.unindexed %}

+ {{ sum_weights(scorecard, index.unindexed.values()) }}
{%- endif %}
{%- endmacro %}

{% macro list_ids(scorecard, patterns, root=none) -%}
[{% for id, pattern in patterns.items() %}CASE WHEN {{ match_pattern(scorecard, pattern, root) }} THEN {{ id }} END{{ ', ' if not loop.last }}{% endfor %}]::INTEGER[]
{%- endmacro %}

{# The sorted ids of the matching patterns, except those of unseen values. Only for DuckDB. #}
{% macro list_matching_ids(scorecard) -%}
{% set index = scorecard.index_patterns() %}
list_sort(list_filter(flatten([
{% if scorecard.schema.has_item_lists %}
{% for lookup in index.lookups %}
    list_select('{{ lookup.known_ids }}'::INTEGER[], raremine_code_1),
{% endfor %}
{% elif index.lookups %}
    [{% for lookup in index.lookups %}('{{ lookup.known_ids }}'::INTEGER[])[raremine_code_{{ lookup.domain_index + 1 }}]{{ ', ' if not loop.last }}{% endfor %}],
{% endif %}
{% for switch in index.switches %}
    CASE{% for root, patterns in switch.items() %} WHEN {{ has_item(scorecard, root) }} THEN {{ list_ids(scorecard, patterns, root) }}{% endfor %} END,
{% endfor %}
    {{ list_ids(scorecard, index.unindexed) }}
]), lambda id: id > 0), 'ASC')
{%- endmacro %}

{# A select list with the value of each field, which `evaluate_condition` reads. #}
{% macro parse_fields(scorecard) -%}
{% for field in scorecard.parsed_fields %}
{{ parse_field(field, scorecard) }} AS raremine_value_{{ loop.index }}{{ ',' if not loop.last }}
{% endfor %}
{%- endmacro %}

{# The table expression `rows`, whose alias is `source`, with `columns` evaluated once per row. #}
{% macro add_columns(rows, columns, alias, dialect) -%}
{% if not columns -%}
{{ rows }}
{%- elif dialect == 'postgres' -%}
{{ rows }} CROSS JOIN LATERAL (SELECT {{ columns }} OFFSET 0) AS {{ alias }}
{%- elif dialect == 'spark' -%}
{{ rows }} LATERAL VIEW inline(array(struct({{ columns }}))) {{ alias }}
{%- else -%}
(
SELECT source.*,
{{ columns }}FROM {{ rows }} {{ sql.prevent_inlining(dialect) }}
) AS source
{%- endif %}
{%- endmacro %}

{# The normalized value of a key column, by which rows are grouped into transactions. #}
{% macro get_group_key(scorecard, column) -%}
{% set cell = 'source.' ~ sql.quote_name(column.name, scorecard.dialect) %}
{% if not scorecard.is_portable -%}
{{ key_value(column, scorecard.schema.normalize_whitespace) }}
{%- else -%}
{{ normalize_key(cell, scorecard.dialect) if scorecard.schema.normalize_whitespace and column.is_text else cell }}
{%- endif %}
{%- endmacro %}

{# Outside DuckDB a normalized key keeps its column's type, so its shortest variant is selected. #}
{% macro select_key(scorecard, column) -%}
{% set dialect = scorecard.dialect %}
{% set cell = 'source.' ~ sql.quote_name(column.name, dialect) %}
{% if not (scorecard.is_portable and scorecard.schema.normalize_whitespace and column.is_text) -%}
{{ get_group_key(scorecard, column) }}
{%- elif dialect == 'postgres' -%}
(array_agg({{ cell }} ORDER BY length({{ sql.to_text(cell, dialect) }})))[1]
{%- elif dialect == 'spark' -%}
min_by({{ cell }}, length({{ sql.to_text(cell, dialect) }}))
{%- else -%}
CASE WHEN typeof({{ cell }}) = 'text' THEN {{ get_group_key(scorecard, column) }} ELSE {{ cell }} END
{%- endif %}
{%- endmacro %}

{# One row per key of a long table. Besides its keys, it keeps only `extra_column` and, unless the
   source's columns are unknown as in `to_sql`, the identifier columns. #}
{% macro group_rows(scorecard, rows, extra_column) -%}
(
    SELECT
{% for column in scorecard.schema.keys %}
        {{ select_key(scorecard, column) }} AS {{ sql.quote_name(column.name, scorecard.dialect) }}{{ ',' if not loop.last }}
{% endfor %}
{% if scorecard.is_coded %}
{% for domain in scorecard.domains %}
{% set value = get_field_value(scorecard, domain.field) %}
        , {{ codes.collect_items(scorecard, value) }} AS {{ value }}
{% endfor %}
{% else %}
{% for condition in scorecard.conditions %}
        , max(CASE WHEN {{ evaluate_condition(scorecard, condition) }} THEN 1 ELSE 0 END) AS raremine_has_{{ loop.index }}
{% endfor %}
{% endif %}
{% for name in scorecard.identifier_columns + ([extra_column] if extra_column else []) %}
        , max(source.{{ name | identifier }}) AS {{ name | identifier }}
{% endfor %}
    FROM {{ rows }}
    WHERE {% for column in scorecard.schema.keys %}{{ get_group_key(scorecard, column) }} IS NOT NULL{{ ' AND ' if not loop.last }}{% endfor %}

    GROUP BY {% for column in scorecard.schema.keys %}{{ get_group_key(scorecard, column) if scorecard.is_portable else loop.index }}{{ ', ' if not loop.last }}{% endfor %}

) AS source
{%- endmacro %}

{# One row per transaction, with the columns that `match_pattern` reads. #}
{% macro select_transactions(scorecard, source, extra_column=none) -%}
{% set rows = add_columns(source ~ ' AS source', parse_fields(scorecard), 'parsed', scorecard.dialect) %}
{% set transactions = group_rows(scorecard, rows, extra_column) if scorecard.schema.keys else rows %}
{{ add_columns(transactions, scorecard.is_coded and codes.encode_domains(scorecard), 'coded', scorecard.dialect) }}
{%- endmacro %}
