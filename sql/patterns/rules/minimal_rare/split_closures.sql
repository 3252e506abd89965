{# One row per rule from a minimal rare itemset to the rest of its closure that satisfies the
   constraints. #}
SELECT
    row_number() OVER () AS id,
    antecedent,
    list_filter(item_indexes, lambda item_index: NOT list_contains(antecedent, item_index)) AS consequent,
    support_count
FROM {{ closures }}, {{ lookup }}
WHERE len(item_indexes) > len(antecedent) AND {{ constraint_sql }}
{% if has_antecedent_option %}
    AND NOT list_contains(list_select(is_antecedent_at, antecedent), false)
{% endif %}
{% if max_consequent %}
    AND len(item_indexes) - len(antecedent) <= {{ max_consequent }}
{% endif %}
{% if has_consequent_option %}
    AND NOT list_contains(list_select(is_consequent_at, consequent), false)
{% endif %}
