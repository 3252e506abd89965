{% from 'macros/bits.sql' import WORD_BITS, bit_mask %}

{% macro list_sides(splits) -%}
SELECT row_number() OVER () AS id, item_indexes
FROM (SELECT left_indexes AS item_indexes FROM {{ splits }} UNION SELECT right_indexes FROM {{ splits }})
{%- endmacro %}

{# One row per transaction, with its word and bit. Each stratum starts a new word. #}
{% macro assign_bits(strata, is_grouped) -%}
SELECT * EXCLUDE (bit_index), (bit_index // {{ WORD_BITS }} + stratum_index)::INTEGER AS word, {{ bit_mask('bit_index') }} AS bit_mask
FROM (SELECT tid, stratum_index{{ ', group_index' if is_grouped }}, row_number() OVER (ORDER BY stratum_index ASC) AS bit_index FROM {{ strata }})
{%- endmacro %}
