{# One row per itemset of `length` items that is a proper subset of a member of the family. #}
{% import 'macros/items.sql' as items %}
SELECT DISTINCT {{ items.subset_index_columns(length + 1, 'omitted_item') }}
FROM (
    SELECT *, unnest([{{ items.index_columns(length + 1) }}]) AS omitted_item
    FROM (
        SELECT {{ items.index_columns(length + 1) }} FROM {{ supersets }} WHERE {{ membership_sql }}
{% if subsumed_supersets %}
        UNION
        SELECT {{ items.index_columns(length + 1) }} FROM {{ subsumed_supersets }}
{% endif %}
    )
)
