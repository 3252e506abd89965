{% macro find_invalid_weight(rows, tid_column) -%}
SELECT raw_weight::VARCHAR FROM {{ rows }} WHERE copies IS NULL AND {{ tid_column }} IS NOT NULL ORDER BY raw_weight ASC NULLS LAST LIMIT 1
{%- endmacro %}

{% macro select_positive_rows(cells) -%}
SELECT rowid, * FROM {{ cells }} WHERE copies > 0
{%- endmacro %}

{# One row per transaction with a positive weight. `min_weight` is lower if its rows disagree. #}
{% macro aggregate_weights(rows, members) -%}
SELECT tid, max(copies) AS weight, min(copies) AS min_weight
FROM {{ rows }}
{% if members %}
SEMI JOIN {{ members }} USING (tid)
{% endif %}
WHERE tid IS NOT NULL
GROUP BY tid
HAVING weight > 0
{%- endmacro %}

{% macro find_conflict(weights) -%}
SELECT tid::VARCHAR, min_weight, weight FROM {{ weights }} WHERE min_weight <> weight ORDER BY tid ASC LIMIT 1
{%- endmacro %}

{% macro sum_weights(rows, weight_column) -%}
SELECT count(*), coalesce(sum({{ weight_column }}), 0) FROM {{ rows }}
{%- endmacro %}
