{# One row per itemset of `bitmasks`, with its sorted `item_indexes` and `items`, and the item
   indexes of its root.

   A root's `members` are its items and its children. Each is an item index, followed by 6 bits for
   its bit index, which is 63 for the root's own items. With `first_level`, the bitmasks of the empty
   root are decoded a byte at a time: first to the order of the item indexes, and then to lists. #}
{% from 'macros/bits.sql' import WORD_BITS %}
{% from 'macros/items.sql' import add_row_ids, index_columns %}
{% set names = (['id', 'root', 'itemset', 'bit', 'support_count'] + columns | list) | join(', ') %}
{% set itemsets %}
{% for table, offset in bitmasks %}
SELECT {{ names }} FROM {{ add_row_ids(table, offset) }}
{{ 'UNION ALL' if not loop.last }}
{% endfor %}
{% endset %}
{% set other_levels = root_levels | reject('eq', 1 if first_level else 0) | list %}
{% if other_levels %}
SELECT {{ names }}, len(item_indexes)::INTEGER AS length, item_indexes, list_select(item_values, item_indexes) AS items, root_indexes
FROM (
    SELECT *, list_transform(list_filter(members, lambda member: absent_mask >> (member & 63) & 1 = 0), lambda member: (member >> 6)::INTEGER) AS item_indexes
    FROM (
        SELECT *, xor(itemset | bit, {{ 2 ** WORD_BITS - 1 }}) AS absent_mask
        FROM (
            {{ itemsets | trim | indent(12) }}
        )
    )
    JOIN (
{% for length in other_levels %}
        SELECT root, list_sort(members || list_transform(root_indexes, lambda index: index::BIGINT * 64 + 63), 'ASC') AS members, root_indexes
        FROM (
            SELECT
                root,
                list(item_index::BIGINT * 64 + sibling_index) AS members,
                any_value(list_filter([{{ index_columns(length) }}], lambda index: index <> item_index)) AS root_indexes
            FROM {{ root_levels[length] }}
            WHERE bit <> 0
            GROUP BY root
        )
{{ '        UNION ALL' if not loop.last }}
{% endfor %}
    ) USING (root)
), {{ lookup }}
{% endif %}
{% if first_level %}
{% set byte_count = ([first_level.row_count, WORD_BITS] | min + 7) // 8 %}
{% macro look_up_bytes(list, mask, separator=', ') -%}
{% for index in range(byte_count) %}{{ list }}[({{ mask }} >> {{ 8 * index }} & 255) + {{ 256 * index + 1 }}]{{ separator if not loop.last }}{% endfor %}
{%- endmacro %}
{{ 'UNION ALL' if other_levels }}
SELECT
    {{ names }},
    bit_count(sorted_mask)::INTEGER AS length,
    flatten([{{ look_up_bytes('byte_indexes', 'sorted_mask') }}]) AS item_indexes,
    flatten([{{ look_up_bytes('byte_values', 'sorted_mask') }}]) AS items,
    []::INTEGER[] AS root_indexes
FROM (
    SELECT *, {{ look_up_bytes('byte_masks', '(itemset | bit)', ' | ') }} AS sorted_mask
    FROM (
        {{ itemsets | trim | indent(8) }}
    ), (
        SELECT
            [coalesce(list_bit_or(list_select(sorted_bits, positions)), 0) FOR positions IN byte_positions] AS byte_masks,
            [list_select(sorted_indexes, positions) FOR positions IN byte_positions] AS byte_indexes,
            [list_select(sorted_values, positions) FOR positions IN byte_positions] AS byte_values
        FROM (
            SELECT
                list(sorted_bit ORDER BY bit ASC) AS sorted_bits,
                list(item_index ORDER BY item_index ASC) AS sorted_indexes,
                list(item_value ORDER BY item_index ASC) AS sorted_values,
                [[entry // 256 * 8 + i + 1 FOR i IN range(8) IF entry >> i & 1 = 1] FOR entry IN range({{ 256 * byte_count }})] AS byte_positions
            FROM (SELECT *, 1::BIGINT << (row_number() OVER (ORDER BY item_index ASC) - 1) AS sorted_bit FROM {{ first_level }} WHERE bit <> 0)
        )
    )
    WHERE root = 0
)
{% endif %}
