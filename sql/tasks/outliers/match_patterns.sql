{# One row per transaction, in the order of the source, with the ids of its patterns. `key_1` is left
   for the row number, unless the transaction has keys. #}
{% from 'macros/labels.sql' import label_text %}
{% from 'tasks/scoring/macros/scorecard.sql' import list_matching_ids, select_transactions %}
SELECT
{% for name in source_columns %}
    source.{{ name | identifier }} AS key_{{ loop.index + (not scorecard.schema.keys) }},
{% endfor %}
{% if label %}
    raremine_class IS NOT NULL AS is_labelled,
{% endif %}
    {{ list_matching_ids(scorecard) }} AS ids
{% if label %}
FROM {{ select_transactions(scorecard, '(SELECT *, %s AS raremine_class FROM %s)' % (label_text(label), source), 'raremine_class') }}
{% else %}
FROM {{ select_transactions(scorecard, source) }}
{% endif %}
