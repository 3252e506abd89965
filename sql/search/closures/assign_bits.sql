{# One row per item. The most frequent items get bit indexes, in the order of their item indexes. #}
{% from 'macros/bits.sql' import WORD_BITS %}
{% set group = 'group_index, ' if is_grouped else '' %}
SELECT
    {{ group }}item_value,
    item_index,
    CASE WHEN is_in_mask THEN row_number() OVER (PARTITION BY {{ group }}is_in_mask ORDER BY item_index ASC) - 1 END AS bit
FROM (
    SELECT {{ group }}item_value, item_index, row_number() OVER ({{ 'PARTITION BY group_index ' if is_grouped }}ORDER BY support_count DESC, item_index ASC) <= {{ WORD_BITS * word_count }} AS is_in_mask
    FROM {{ items }}
)
