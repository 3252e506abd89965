{# One row per itemset with an item that no antecedent may contain, and the first such item. #}
{% from 'macros/items.sql' import add_row_ids %}
SELECT *
FROM (
{% for level, offset in levels %}
    SELECT id AS antecedent, least({% for i in range(1, loop.index + 1) %}CASE WHEN NOT is_antecedent_at[item_index_{{ i }}] THEN item_index_{{ i }} END{{ ', ' if not loop.last }}{% endfor %}) AS forced_item
    FROM {{ add_row_ids(level, offset) }}, {{ lookup }}
{% if not loop.last %}
    UNION ALL
{% endif %}
{% endfor %}
)
WHERE forced_item IS NOT NULL
