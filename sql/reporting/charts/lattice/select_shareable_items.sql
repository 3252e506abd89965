{# A row is an item that a diagram may name: it reaches `min_count` or is in a pattern of `result`. #}
{% from 'macros/pattern_items.sql' import get_positive_items, get_negated_items %}
SELECT *
FROM {{ item_counts }}
WHERE support_count >= {{ min_count }}
    OR item_value IN (SELECT unnest({{ get_positive_items(columns) }} || {{ get_negated_items(columns) }}) FROM {{ result }})
