{% macro select_distinct_occurrences(occurrences) -%}
SELECT DISTINCT tid, item_value FROM {{ occurrences }}
{%- endmacro %}

{# The lowest support count that at most `item_count` items reach. #}
{% macro get_min_item_count(item_counts, item_count) -%}
SELECT coalesce((SELECT support_count FROM {{ item_counts }} ORDER BY support_count DESC LIMIT 1 OFFSET {{ item_count }}), 0) + 1
{%- endmacro %}

{% macro select_values(item_counts) -%}
SELECT item_value::VARCHAR AS item, support_count FROM {{ item_counts }}
{%- endmacro %}

{# One row per transaction, with its keys, and the first `tid` that has the same sequence. #}
{% macro list_members(transaction_keys, digests) -%}
SELECT * FROM ({{ transaction_keys }})
LEFT JOIN (SELECT tid, min(tid) OVER (PARTITION BY digest, row_count) AS sequence_tid FROM {{ digests }}) USING (tid)
{%- endmacro %}

{% macro join_sequences(rows) -%}
LEFT JOIN ({{ rows }}) AS sequence ON sequence.tid IS NOT DISTINCT FROM member.sequence_tid
{%- endmacro %}

{# The input of rank_transactions.sql. A class follows the keys as one more. #}
{% macro list_pattern_ids(members, matches, key_count, classes) -%}
SELECT COLUMNS('^key_'){{ ', class AS key_%d' % (key_count + 1) if classes }}, coalesce(ids, []) AS ids
FROM {{ members }} AS member{{ ' JOIN %s USING (tid)' % classes if classes }}
{{ join_sequences("SELECT tid, list_sort(list(id::INTEGER), 'ASC') AS ids FROM %s GROUP BY tid" % matches) }}
{%- endmacro %}

{# One row per key of a long table, or else per row of `source`, with its score. #}
{% macro compute_scores(members, matches, weights, key_names, source, score_column) -%}
SELECT
{% if source %}
    source.* EXCLUDE (raremine_row),
{% else %}
{% for name in key_names %}
    member.key_{{ loop.index }} AS {{ name | identifier }},
{% endfor %}
{% endif %}
    coalesce(sequence.score, 0) AS {{ score_column }}
FROM {{ members }} AS member
{{ join_sequences('SELECT tid, sum(weight) AS score FROM %s JOIN %s USING (id) GROUP BY tid' % (matches, weights)) }}
{% if source %}
JOIN (SELECT *, row_number() OVER () AS raremine_row FROM {{ source }}) AS source ON raremine_row = member.key_1
{% endif %}
ORDER BY {% for _ in key_names %}member.key_{{ loop.index }} ASC{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# One row per transaction and pattern, by descending weight. #}
{% macro explain_scores(members, matches, weights, key_names) -%}
SELECT
{% for name in key_names %}
    member.key_{{ loop.index }} AS {{ name | identifier }},
{% endfor %}
    id,
    CASE WHEN unseen_item IS NULL THEN items ELSE [unseen_item] END AS items,
    negated,
    weight
FROM {{ members }} AS member
JOIN {{ matches }} AS sequence ON sequence.tid IS NOT DISTINCT FROM member.sequence_tid
JOIN {{ weights }} USING (id)
ORDER BY {% for _ in key_names %}member.key_{{ loop.index }} ASC, {% endfor %}id ASC, unseen_item ASC
{%- endmacro %}
