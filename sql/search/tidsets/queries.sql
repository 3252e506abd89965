{% macro list_item_indexes(occurrences, items) -%}
SELECT tid, list(item_index) AS item_indexes FROM {{ occurrences }} JOIN {{ items }} USING (item_value) GROUP BY tid
{%- endmacro %}

{% macro unnest_bitmaps(tidsets) -%}
SELECT item_index, unnest(words) AS word, unnest(bits) AS bits FROM {{ tidsets }}
{%- endmacro %}

{# The number or the total weight of the transactions in `bits`. #}
{% macro count_bits(weight_slices) -%}
{{ 'sum(bit_count(bits & slice_bits) * slice_weight)' if weight_slices else 'sum(bit_count(bits))' }}::BIGINT
{%- endmacro %}

{% macro count_support(words, weight_slices) -%}
SELECT id, {{ count_bits(weight_slices) }} AS support_count
FROM (
    {{ words | indent }}
)
{% if weight_slices %}
JOIN {{ weight_slices }} USING (word)
{% endif %}
GROUP BY id
{%- endmacro %}

{% macro get_max_length(itemsets) -%}
SELECT coalesce(max(len(item_indexes)), 1) FROM {{ itemsets }}
{%- endmacro %}
