{# One row per itemset, with the measures in `columns`, which are NULL for a single item. #}
{% from 'patterns/surprise/queries.sql' import list_measures %}
SELECT item_indexes, support_count{{ list_measures(existing_columns + columns | list) }}
FROM {{ itemsets }}
LEFT JOIN (
    {{ tests_sql | indent }}
) USING (id)
