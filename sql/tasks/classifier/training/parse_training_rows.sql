{# One row per labelled transaction, with its class and the columns that `match_pattern` reads. #}
{% from 'macros/labels.sql' import label_text %}
{% from 'tasks/scoring/macros/scorecard.sql' import select_transactions %}
{% set schema = scorecard.schema %}
{% set labelled_source %}
(
    SELECT source.* REPLACE (variants.class AS raremine_class)
    FROM (SELECT *, {{ label_text(label) }} AS raremine_class FROM {{ source }}) AS source
    LEFT JOIN {{ class_variants }} AS variants ON variants.label_text = source.raremine_class
)
{%- endset %}
SELECT raremine_class AS class
{%- for _ in (scorecard.conditions if schema.keys else scorecard.fields) %}, raremine_{{ 'has' if schema.keys else 'value' }}_{{ loop.index }}{% endfor %}

FROM {{ select_transactions(scorecard, labelled_source, extra_column='raremine_class') }}
WHERE raremine_class IS NOT NULL
