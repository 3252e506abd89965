{# One row per item. `prefix_position` is its position in the required prefix, or NULL. #}
SELECT
    *,
    CASE
{% if contained_count %}
        WHEN is_contained THEN row_number() OVER (PARTITION BY {{ 'group_index, ' if is_grouped }}is_contained ORDER BY support_count ASC, item_value ASC, is_negated ASC)
{% endif %}
{% if alternative_flag %}
        WHEN {{ alternative_flag }} THEN {{ contained_count + 1 }}
{% endif %}
    END AS prefix_position
FROM (
    {{ items_sql | indent }}
)
