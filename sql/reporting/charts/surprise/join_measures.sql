{# A row is one of `rows`, with the `measures` of its itemset in `measures_sql`. #}
SELECT result_row.*{% for name in measures %}, measured.{{ name }}{% endfor %}

FROM {{ rows }} AS result_row
LEFT JOIN (
    {{ measures_sql | indent }}
) AS measured ON measured.items = result_row.items{{ ' AND measured.negated = result_row.negated' if has_negation }}
