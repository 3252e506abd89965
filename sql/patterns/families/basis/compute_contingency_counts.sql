{# One row per candidate whose immediate subsets are all main. In contingency_counts[i + 1], the bits
   of i are the negated items. A cell with one more item negated equals the cell of the subset without
   that item minus the cell with it, so each subset doubles the list. #}
WITH stage_0 AS (
    SELECT *, [support_count] AS contingency_counts
    FROM (
        {{ candidates_sql | indent(8) }}
    )
){% for j in range(1, length + 1) %},
stage_{{ j }} AS (
{% if length == 1 %}
    SELECT * REPLACE (list_append(contingency_counts, parent_support_count - support_count) AS contingency_counts) FROM stage_0
{% else %}
    SELECT itemset.* REPLACE (
        itemset.contingency_counts || list_transform(itemset.contingency_counts, lambda cell, i: subset.contingency_counts[i] - cell) AS contingency_counts
    )
    FROM stage_{{ j - 1 }} AS itemset
    JOIN {{ previous_nodes }} AS subset
        ON {% for i in range(1, length) %}subset.item_index_{{ i }} = itemset.item_index_{{ i if i < j else i + 1 }}{{ ' AND ' if not loop.last }}{% endfor %}

{% endif %}
){% endfor %}

SELECT * FROM stage_{{ length }}
