{# One row per distinct key and length, with the number of rules that have them. #}
SELECT {{ key_columns | join(', ') }}, length, count(*) AS rule_count
FROM (
    {{ rules_sql | indent }}
)
GROUP BY {{ key_columns | join(', ') }}, length
