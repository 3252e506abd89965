{% macro count_rare_items(item_counts, min_count) -%}
SELECT count(*) FROM {{ item_counts }} WHERE support_count < {{ min_count }}
{%- endmacro %}

{# The first `limit` items by count, in the `direction` ASC or DESC. #}
{% macro select_extreme_items(item_counts, direction, limit) -%}
SELECT item_value, support_count FROM {{ item_counts }} ORDER BY support_count {{ direction }}, item_value ASC LIMIT {{ limit }}
{%- endmacro %}
