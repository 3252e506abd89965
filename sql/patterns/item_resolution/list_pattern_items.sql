{# One row with the values of a pattern's positive and negated items, as text and rarest first. #}
SELECT
{% for flag in ('is_present', 'is_absent') %}
    coalesce(list(item_value::VARCHAR ORDER BY support_count ASC, item_value ASC) FILTER ({{ flag if flag in flags else 'false' }}), []){{ ',' if loop.first }}
{% endfor %}
FROM (
    {{ items_sql | indent }}
)
