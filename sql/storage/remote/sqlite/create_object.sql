{# Creates a view or an empty table, with its comments inside the definition. #}
{% from 'storage/remote/queries.sql' import select_view_rows %}
{% from 'storage/remote/sqlite/lists.sql' import get_index, join_items, unnest_items %}
CREATE {{ object.kind }} remote.{{ object.name | identifier }} (
    -- {{ object.comment }}
{% for column in object.columns %}
{% set type = '' if object.result else ' TEXT' if column.list_depth else ' ' ~ types[loop.index0] %}
    {{ column.name | identifier }}{{ type }}{{ ',' if not loop.last }}{{ ' -- ' ~ column.comment if column.comment }}
{% endfor %}
)
{%- if object.result %} AS
{{ select_view_rows(object, object.result_name | identifier, join_items, unnest_items, get_index) }}
{%- endif %}
