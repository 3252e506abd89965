{# One row per transaction with its margins, in the order of the source's rows or keys. #}
{% from 'tasks/scoring/macros/scorecard.sql' import compute_margin, select_transactions %}
{% set schema = scorecard.schema %}
SELECT
{% for margin in scorecard.margin_columns %}
{{ compute_margin(scorecard, loop.index0) }} AS {{ margin }}{{ ',' if not loop.last }}
{% endfor %}
FROM {{ select_transactions(scorecard, source) }}
{% for column in schema.keys %}
{{ 'ORDER BY' if loop.first else ',' }} {{ column.name | identifier }} ASC
{% endfor %}
