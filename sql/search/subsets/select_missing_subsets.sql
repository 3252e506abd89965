{# One row per subset of `length` items that is not in `itemsets`. #}
{% from 'macros/items.sql' import index_columns, subset_index_columns %}
SELECT DISTINCT *
FROM (
    SELECT {{ subset_index_columns(length + 1, 'omitted_item') }}
    FROM (
{% for table in superset_tables %}
        SELECT {{ index_columns(length + 1) }}, unnest([{{ index_columns(length + 1) }}]) AS omitted_item FROM {{ table }}
{% if not loop.last %}
        UNION ALL
{% endif %}
{% endfor %}
    )
{% if removable_flag %}
    WHERE omitted_item IN (SELECT item_index FROM {{ items }} WHERE {{ removable_flag }})
{% endif %}
)
ANTI JOIN {{ itemsets }} USING ({{ index_columns(length) }})
