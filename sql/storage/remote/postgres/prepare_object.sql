{# Creates a view or an empty table, unless it `is_retained`. A retained table is emptied, and keeps
   its column comments, which the user may edit. #}
{% from 'storage/remote/queries.sql' import select_view_rows %}
{% from 'storage/remote/postgres/queries.sql' import format_name %}
{% from 'storage/remote/postgres/lists.sql' import get_index, join_items, unnest_items %}
{% set name = format_name(schema, object.name) %}
{% if is_retained %}
{% if not object.result %}
DELETE FROM ONLY {{ name }};
{% endif %}
{% elif object.result %}
CREATE VIEW {{ name }} AS
{{ select_view_rows(object, format_name(schema, object.result_name), join_items, unnest_items, get_index) }};
{% else %}
CREATE TABLE {{ name }} ({% for column, type in column_types.items() %}{{ column | identifier }} {{ type }}{{ ', ' if not loop.last }}{% endfor %});
{% endif %}
{% for column in object.columns if column.comment and not is_retained %}
COMMENT ON COLUMN {{ name }}.{{ column.name | identifier }} IS {{ column.comment | literal }};
{% endfor %}
{% for definition in definitions %}
{{ definition }};
{% endfor %}
COMMENT ON {{ object.kind }} {{ name }} IS {{ object.comment | literal }}
