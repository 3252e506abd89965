{# A row is a distinct item of `rows`, with its code from 0 in the order of the items' type. #}
{% from 'reporting/html/encoding/queries.sql' import concatenate_items %}
SELECT name, (row_number() OVER (ORDER BY any_value(item) ASC, name ASC) - 1)::INTEGER AS code
FROM (
    SELECT item, item::VARCHAR COLLATE C AS name
    FROM ({% for column in item_columns %}SELECT unnest({{ concatenate_items(column) }}) AS item FROM {{ rows }}{{ ' UNION ALL ' if not loop.last }}{% endfor %})
)
GROUP BY name
