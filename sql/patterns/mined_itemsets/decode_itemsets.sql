{# One row per itemset of the result, with its item values. With `joins_items`, single items read the
   table of items instead of the lookup. #}
{% from 'macros/groups.sql' import look_up_n %}
{% import 'macros/items.sql' as items %}
{% import 'macros/measures.sql' as measures %}
{% for table, offset, length in tables %}
{% set is_joined = joins_items and length == 1 %}
{# The first table gives the column types even when it is empty. #}
{% if loop.first or table.row_count %}
{% if not loop.first %}
UNION ALL
{% endif %}
SELECT
    id,
    {{ items.item_list_columns('[item.item_value]' if is_joined else items.decode_items(length), length, encoding.negation) }},
    {{ length or 'length' }} AS length,
    support_count,
    {{ measures.support('item.group_size' if is_joined and encoding.is_grouped else look_up_n(n, encoding, 'item_index_1' if length else 'item_indexes[1]')) }} AS support{% for name in measure_columns %},
    {{ name }}{% endfor %}

FROM {{ items.number_itemsets(table, offset, length) }} AS itemset{{ ', %s' % encoding.lookup if length and not is_joined }}
{% if is_joined %}
JOIN (SELECT item_index, item_value{{ ', group_size' if encoding.is_grouped }} FROM {{ encoding.table }}) AS item ON item.item_index = item_index_1
{% endif %}
{% endif %}
{% endfor %}
