{# One row per pair, with the measures in `columns`. Its two splits are equivalent. #}
{% from 'macros/groups.sql' import select_n %}
{% from 'patterns/surprise/queries.sql' import list_measures, test_splits %}
{% set splits %}
SELECT item_index_1, item_index_2, pair.support_count{% for name in existing_columns %}, pair.{{ name }}{% endfor %}, item.support_count AS item_count, rest.support_count AS rest_count{{ select_n(n, 'item.') }}
FROM {{ pairs }} AS pair
JOIN {{ items }} AS item ON item.item_index = item_index_1
JOIN {{ items }} AS rest ON rest.item_index = item_index_2
{%- endset %}
SELECT item_index_1, item_index_2, support_count{{ list_measures(existing_columns + columns | list) }}
FROM (
    {{ test_splits(splits, n, has_p_values) | indent }}
)
