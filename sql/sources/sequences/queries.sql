{# A value that is no number either is the more likely cause. #}
{% macro find_invalid_text(occurrences, value_sql) -%}
SELECT coalesce(min(step) FILTER (TRY_CAST(step AS DOUBLE) IS NULL), min(step)) FROM {{ occurrences }} WHERE {{ value_sql }} IS NULL
{%- endmacro %}

{# One row per digest, with its first transaction and the number of transactions that have it. #}
{% macro weigh_distinct_sequences(digests) -%}
SELECT min(tid) AS tid, sum(copies)::BIGINT AS weight FROM {{ digests }} GROUP BY digest, row_count
{%- endmacro %}
