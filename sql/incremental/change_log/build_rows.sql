{# One row per added or removed pattern. `counts` has no table, one with the counts in all
   transactions, or two with the counts in the inserted and in the deleted transactions. #}
{% set new_count = 'coalesce(counts_1.support_count, 0)' %}
{% set delta_count = '(coalesce(counts_1.support_count, 0) - coalesce(counts_2.support_count, 0))' %}
{% set known_count = 'changed.support_count' %}
{% set key_columns = group_columns | map('identifier') | list + item_columns %}
SELECT
    {{ refresh_number }}::BIGINT AS refresh,
    TIMESTAMP '{{ timestamp }}' AS changed_at,
    change,
    {{ key_columns | join(', ') }},
    CASE change WHEN 'removed' THEN {{ known_count }} ELSE {{ known_count ~ ' - ' ~ delta_count if counts | length == 2 else 'NULL' }} END::BIGINT AS count_before,
    CASE change WHEN 'added' THEN {{ known_count }} ELSE {{ ['NULL' if transaction_count else 0, new_count, known_count ~ ' + ' ~ delta_count][counts | length] }} END::BIGINT AS count_after
FROM {{ changes }} AS changed
{% for table in counts %}
LEFT JOIN {{ table }} AS counts_{{ loop.index }} USING (id)
{% endfor %}
ORDER BY change ASC{% for name in key_columns %}, {{ name }} ASC{% endfor %}
