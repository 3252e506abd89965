{% from 'macros/labels.sql' import is_among, label_text %}
{% from 'macros/parsing.sql' import parse_number %}

{# A text score becomes a list of one cell, which is the input of ColumnProfile. #}
{% macro select_labels_and_scores(source, label, score_column) -%}
{% set score = score_column.name | identifier %}
SELECT {{ label_text(label) }} AS class, {{ '[' ~ score ~ '::VARCHAR] AS cells' if score_column.is_text else score ~ ' AS score' }} FROM {{ source }}
{%- endmacro %}

{# An invalid score is NULL. Adding 0 converts -0.0 to 0.0. #}
{% macro parse_scores(labelled_rows, is_text, decimal_separator, targets) -%}
SELECT {{ parse_number('trim(cells[1])', decimal_separator) if is_text else parse_number('score') }} + 0 AS score, {{ is_among(targets) }} AS is_target, 1 AS weight
FROM {{ labelled_rows }}
{%- endmacro %}

{% macro has_null_score(curve) -%}
SELECT count(threshold) < count(*) FROM {{ curve }}
{%- endmacro %}
