{% macro select_keyed_rows(occurrences) -%}
SELECT * FROM {{ occurrences }} WHERE tid IS NOT NULL
{%- endmacro %}

{% macro select_member_rows(occurrences, members) -%}
SELECT * EXCLUDE (class) FROM {{ occurrences }} SEMI JOIN {{ members }} USING (tid)
{%- endmacro %}

{% macro find_class_conflict(transaction_classes) -%}
SELECT tid::VARCHAR, class, max_class FROM {{ transaction_classes }} WHERE class <> max_class ORDER BY tid ASC LIMIT 1
{%- endmacro %}
