{# One row per itemset of the basis. The empty set is first, and is the only row if it is infrequent. #}
{% set is_frequent = n >= min_count %}
SELECT
    coalesce(item_values[:0], []) AS items,
    coalesce(item_values[:0], []) AS negated,
    '{{ 'main' if is_frequent else 'infrequent' }}' AS kind,
    {{ n if is_frequent else 'NULL' }}::BIGINT AS support_count
FROM {{ lookup }}
{% if is_frequent %}
UNION ALL
SELECT
    list_select(item_values, item_indexes) AS items,
    list_filter(items, lambda _, i: (zero_cell >> (i - 1)) & 1 = 1),
    kind,
    CASE WHEN kind = 'main' THEN support_count END
FROM ({{ itemsets_sql }}), {{ lookup }}
{% endif %}
