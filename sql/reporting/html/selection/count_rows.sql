{# The one row has the number of `rows`, and the total length of their item lists. #}
{% from 'reporting/html/encoding/queries.sql' import concatenate_items %}
SELECT count(*), coalesce(sum({% for column in item_columns %}len({{ concatenate_items(column) }}){{ ' + ' if not loop.last }}{% endfor %}), 0)
FROM {{ rows }}
