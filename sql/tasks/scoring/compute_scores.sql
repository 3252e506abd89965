{# One row per transaction, with its score. Users run this query elsewhere, so it references only
   `source`. #}
{% import 'tasks/scoring/macros/portable/dialect.sql' as sql %}
{% from 'tasks/scoring/macros/codes.sql' import encode_domains %}
{% from 'tasks/scoring/macros/scorecard.sql' import compute_margin, parse_fields, select_transactions %}
{% set margins, prefix, dialect, schema = scorecard.margin_columns, scorecard.column_prefix, scorecard.dialect, scorecard.schema %}
{% set greatest, least = ('max', 'min') if dialect == 'sqlite' else ('greatest', 'least') %}
{% set max_margin = greatest ~ '(' ~ margins | join(', ') ~ ')' %}
{# PostgreSQL raises an error if exp overflows or underflows. #}
{% macro apply_sigmoid(margin) %}1 / (1 + exp(-{{ least }}({{ greatest }}({{ margin }}, -700), 700))){% endmacro %}
{% macro compute_probability(margin) %}{{ apply_sigmoid('%s * %s + %s' % (scorecard.calibration.slope | number, margin, scorecard.calibration.intercept | number)) }}{% endmacro %}
{# With several margins, the value of the highest one relative to the sum over all. #}
{% macro normalize(transform) -%}
{% if margins | length == 1 -%}
{{ transform(margins[0]) }}
{%- else -%}
{{ transform(max_margin) }} / ({% for margin in margins %}{{ transform(margin) }}{{ ' + ' if not loop.last }}{% endfor %})
{%- endif %}
{%- endmacro %}
{# SQLite has neither lateral joins nor EXCLUDE, so each margin is a subquery that parses the row. #}
{% set is_correlated = dialect == 'sqlite' and scorecard.fields and not schema.keys %}
{% if scorecard.calibration %}
SELECT
    scored.*,
    {{ normalize(apply_sigmoid) }} AS {{ prefix }}score,
{% if margins | length == 1 %}
    {{ margins[0] }} > 0 AS {{ prefix }}flagged,
{% else %}
    CASE {{ max_margin }}{% for margin in margins %} WHEN {{ margin }} THEN {{ sql.quote_text(scorecard.classes[loop.index0], dialect) }}{% endfor %} END AS {{ prefix }}predicted,
{% endif %}
    {{ normalize(compute_probability) }} AS {{ scorecard.probability_column }}
FROM (
{% endif %}
SELECT
{% if schema.keys %}
{% for name in schema.keys | map(attribute='name') | list + scorecard.identifier_columns %}
{{ sql.quote_name(name, dialect) }},
{% endfor %}
{% else %}
source.*{% if scorecard.fields and not scorecard.is_portable %} EXCLUDE (
{%- for _ in scorecard.fields %}raremine_value_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}
{%- for _ in scorecard.domains if scorecard.is_coded %}, raremine_code_{{ loop.index }}{% endfor %}){% endif %},
{% endif %}
{% for margin in margins %}
{% if is_correlated %}
{% set values = '(SELECT %s %s)' % (parse_fields(scorecard), sql.prevent_inlining(dialect)) %}
(SELECT {{ compute_margin(scorecard, loop.index0) }}
FROM {{ '(SELECT %s FROM %s %s)' % (encode_domains(scorecard), values, sql.prevent_inlining(dialect)) if scorecard.is_coded else values }})
{%- else %}
{{ compute_margin(scorecard, loop.index0) }}
{%- endif %} AS {{ margin }}{{ ',' if not loop.last }}
{% endfor %}
FROM {{ source ~ ' AS source' if is_correlated else select_transactions(scorecard, source) }}
{% if scorecard.calibration %}
{{ sql.prevent_inlining(dialect) }}
) AS scored
{% endif %}
