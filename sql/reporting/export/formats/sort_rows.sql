{# A row is a row of `result`, in a deterministic order. An id that is not a rank depends on thread
   scheduling, so it is omitted unless `with_id`. #}
{% from 'macros/order.sql' import ranking_order %}
SELECT *{{ ' EXCLUDE (id)' if 'id' in columns and not with_id }}
FROM {{ result }} AS pattern
{% if has_ranked_ids %}
ORDER BY pattern.id ASC
{% elif is_basis %}
ORDER BY len(pattern.items) ASC, pattern.items ASC
{% else %}
ORDER BY {% for name in group_columns %}pattern.{{ name | identifier }} ASC NULLS LAST, {% endfor %}{{ ranking_order(sort_columns, columns.items() | selectattr(1, 'eq', 'list') | map('first') | list) }}
{% endif %}
