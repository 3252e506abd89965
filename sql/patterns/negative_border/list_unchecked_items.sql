{# One row per rare candidate. The search has shown that it is frequent without any one of its
   items, except for its `unchecked_indexes`. #}
{% from 'macros/items.sql' import index_list %}
{% set other_columns = (['support_count'] + columns | list) | join(', ') %}
{% for length, level in levels.items() %}
SELECT
    {{ index_list(length) }} AS item_indexes,
    list_filter({{ index_list(length) }}, lambda index: index <> item_index AND index <> parent_item_index) AS unchecked_indexes,
    {{ other_columns }}
FROM {{ level }}
{{ 'UNION ALL' if lists or not loop.last }}
{% endfor %}
{% if lists %}
SELECT item_indexes, root_indexes AS unchecked_indexes, {{ other_columns }} FROM {{ lists }}
{% endif %}
