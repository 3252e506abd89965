{# One row per item, with its `min_support_count`. With `beta`, that is the lowest count whose ratio to
   the item's count reaches it. The product can round either way, so the division decides. #}
{% from 'macros/groups.sql' import format_count %}
{% from 'macros/measures.sql' import ratio %}
SELECT
    *,
{% if beta is none %}
    coalesce(item_min_count, {{ format_count(min_count) }}) AS min_support_count
{% else %}
{% set estimate = 'round(' ~ (beta | double) ~ ' * support_count)::BIGINT' %}
    greatest({{ format_count(min_count) }}, {{ estimate }} + ({{ ratio(estimate, 'support_count') }} < {{ beta | double }})::INTEGER) AS min_support_count
{% endif %}
FROM (
    {{ items_sql | indent }}
)
