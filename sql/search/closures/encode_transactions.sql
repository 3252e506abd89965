{# One row per transaction, with its most frequent items as a mask and the others as `overflow_items`.
   Numbering by length makes an itemset's first transaction its shortest. #}
{% import 'macros/bits.sql' as bits %}
SELECT
    tid,
{% if weights %}
    any_value(weight) AS weight,
{% endif %}
{% if is_grouped %}
    any_value(group_index) AS closure_group,
{% endif %}
{% if has_overflow %}
    row_number() OVER (ORDER BY count(*) ASC)::INTEGER AS first_transaction,
    first_transaction AS last_transaction,
    list_sort(list_filter(list(CASE WHEN bit IS NULL THEN item_index END), lambda item_index: item_index IS NOT NULL), 'ASC') AS overflow_items,
{% for filter_index in range(2) %}
    bit_or(CASE WHEN bit IS NULL THEN {{ bits.bloom_filter_bit('item_index', filter_index) }} ELSE 0 END) AS bloom_filter_{{ filter_index }},
{% endfor %}
{% endif %}
{% for word in range(word_count) %}
    coalesce(bit_or({{ bits.word_mask('bit', word, word_count) }}), 0) AS shared_{{ word }}{{ ',' if not loop.last }}
{% endfor %}
FROM {{ occurrences }}
JOIN {{ item_bits }} USING (item_value)
{% if weights %}
JOIN {{ weights }} USING (tid)
{% endif %}
GROUP BY tid
