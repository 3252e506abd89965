{# One row per item, per extended node, and per longer candidate that reaches `min_count`. #}
{% from 'incremental/macros.sql' import hash_item, select_item_keys %}
SELECT {{ hash_item('item_value') }} AS key, support_count::BIGINT AS support_count, false AS was_extended, item_value AS label
FROM {{ item_counts }}
UNION ALL
SELECT list_bit_xor(list_select(item_keys, item_indexes)), CASE WHEN NOT was_extended THEN support_count END, was_extended, NULL
FROM (
    {{ itemsets_sql | indent }}
), ({{ select_item_keys(items) }})
WHERE was_extended OR (support_count >= {{ min_count }} AND length > 1)
