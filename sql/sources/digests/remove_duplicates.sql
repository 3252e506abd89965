{# One row per distinct occurrence. If `is_selective`, few transactions may have duplicates, and only
   those are deduplicated. #}
{% set flagged_transactions = '(SELECT tid FROM ' ~ digests ~ ' WHERE may_have_duplicates) USING (tid)' %}
{% if is_selective %}
SELECT * FROM {{ occurrences }} ANTI JOIN {{ flagged_transactions }}
UNION ALL
SELECT DISTINCT * FROM {{ occurrences }} SEMI JOIN {{ flagged_transactions }}
{% else %}
SELECT DISTINCT * FROM {{ occurrences }}
{% endif %}
