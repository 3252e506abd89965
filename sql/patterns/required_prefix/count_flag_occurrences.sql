{# One row with each flag's number of occurrences, or NULL if a contained item has the flag. #}
SELECT
{% for flag in flags %}
    CASE WHEN {{ 'NOT bool_or(is_contained AND ' ~ flag ~ ')' if has_contained_items else 'true' }} THEN coalesce(sum(support_count) FILTER ({{ flag }}), 0) END{{ ',' if not loop.last }}
{% endfor %}
FROM (
    {{ items_sql | indent }}
)
