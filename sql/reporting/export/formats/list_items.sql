{# The one row lists the names of the distinct items in `columns`, which maps names to type ids. #}
SELECT coalesce(list(DISTINCT item::VARCHAR COLLATE C), [])
FROM (
{% for name, type_id in columns.items() if name in item_columns and type_id in ('list', 'lists') %}
    SELECT DISTINCT unnest({{ name | identifier }}, max_depth := {{ 2 if type_id == 'lists' and name == 'patterns' else 1 }})::VARCHAR COLLATE C AS item FROM {{ result }}
{% if not loop.last %}
    UNION ALL
{% endif %}
{% endfor %}
)
