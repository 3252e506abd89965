{# One row per item, with the other columns of the one row of `prototype`. #}
{% set text = 'counts.item_value::VARCHAR COLLATE C' %}
SELECT
{% for name in names %}
    {{ {'item': text, 'value': text, 'support_count': 'counts.support_count'}.get(name, 'prototype.' ~ name | identifier) }} AS {{ name | identifier }}{{ ',' if not loop.last }}
{% endfor %}
FROM {{ item_counts }} AS counts, {{ prototype }} AS prototype
