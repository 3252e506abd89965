{# The one row has a text that changes whenever a type or a value in the `columns` of one of the `tables` does. #}
SELECT concat_ws(' ', {% for table in tables %}(
    SELECT concat(count(*), ' ', sum(hash(hash(cells{{ ', row_index' if table.is_order_sensitive }}))), ' ', typeof(any_value(cells)))
    FROM (
        SELECT struct_pack({{ table.columns | unique | map('identifier') | join(', ') }}) AS cells{{ ', row_number() OVER () AS row_index' if table.is_order_sensitive }}
        FROM {{ table.resolved_name if is_resolved else table.quoted_name }}
    )
){{ ', ' if not loop.last }}{% endfor %}) AS fingerprint
