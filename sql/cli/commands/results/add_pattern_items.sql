{# A row is a match or a prediction, with the items of its pattern, in a fixed order. #}
SELECT matched.*{% for name in item_columns %}, pattern.{{ name }}{% endfor %}

FROM ({{ matches }}) AS matched
JOIN ({{ patterns }}) AS pattern USING (id)
ORDER BY ALL ASC
