{# Sets of items as bitmasks in BIGINT words. #}
{% set WORD_BITS = 63 %}

{# The word that contains `bit_index`, with only that bit set. #}
{% macro bit_mask(bit_index) -%}
(1::BIGINT << ({{ bit_index }} % {{ WORD_BITS }}))
{%- endmacro %}

{# Word `word_index` of the bitmask in which only `bit_index` is set. #}
{% macro word_mask(bit_index, word_index, word_count) -%}
{% if word_count == 1 -%}
{{ bit_mask(bit_index) }}
{%- else -%}
CASE WHEN {{ bit_index }} // {{ WORD_BITS }} = {{ word_index }} THEN {{ bit_mask(bit_index) }} ELSE 0 END
{%- endif %}
{%- endmacro %}

{% macro mask_columns(prefix, word_count) -%}
{% for word in range(word_count) %}{{ prefix }}_{{ word }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# One row per row of `source` and set `bit` of the expression `mask`. #}
{% macro expand_bits(source, mask, bit_count) -%}
(
    SELECT source.*, bits.bit
    FROM (SELECT *, {{ mask }} AS expanded_mask FROM {{ source }} WHERE {{ mask }} <> 0) AS source
    JOIN (SELECT unnest([{% for index in range(bit_count) %}{{ 2 ** index }}{{ ', ' if not loop.last }}{% endfor %}]::BIGINT[]) AS bit) AS bits ON expanded_mask & bits.bit <> 0
)
{%- endmacro %}

{# A root has the id of a list level's node in its high bits, and that node's length in its low bits. #}
{% macro encode_root(id, length) -%}
({{ id }}::BIGINT << 16) + {{ length }}
{%- endmacro %}

{% macro count_items(root, itemset) -%}
(({{ root }} & 65535) + bit_count({{ itemset }}))::INTEGER
{%- endmacro %}

{# The bit of an item in Bloom filter 0 or 1. With two prime moduli, few items collide in both. #}
{% macro bloom_filter_bit(item_index, filter_index) -%}
(1::BIGINT << ({{ item_index }} % {{ (61, 59)[filter_index] }}))
{%- endmacro %}
