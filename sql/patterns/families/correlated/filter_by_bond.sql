{# One row per candidate with a bond of at least `min_bond`. `denominator` is its disjunctive support.
   contingency_counts[i + 1] counts the transactions that exclude its first i items and contain the
   others. Each cell is a subset's cell minus the previous cell, so no transaction is read. If an
   itemset's disjunctive support is n, so is that of its supersets, and they need no cells. #}
{% import 'macros/items.sql' as items %}
{% from 'macros/measures.sql' import ratio %}
WITH candidates AS MATERIALIZED (
    {{ candidates_sql | indent }}
),
subset_cells AS (
{% if length == 1 %}
    SELECT item_index, {{ n }} AS subset_cell_1, 0 AS max_subset_denominator FROM candidates
{% else %}
    SELECT
        candidate.id,
{% for i in range(1, length + 1) %}
        max(CASE WHEN omitted_item = candidate.item_index_{{ i }} THEN subset.contingency_counts[{{ i }}] END) AS subset_cell_{{ i }},
{% endfor %}
        max(subset.denominator) AS max_subset_denominator
    FROM {{ items.join_subsets('FROM candidates WHERE denominator < ' ~ n, previous_nodes, length) | indent }}
    GROUP BY candidate.id
    HAVING count(*) = {{ length }}
{% endif %}
),
with_denominator AS (
    SELECT
        candidate.* EXCLUDE (denominator),
        support_count AS cell_0,
{% for i in range(1, length + 1) %}
        subset_cell_{{ i }} - cell_{{ i - 1 }} AS cell_{{ i }},
{% endfor %}
        CASE WHEN {{ n }} IN (candidate.denominator, max_subset_denominator) THEN {{ n }} ELSE {{ n }} - cell_{{ length }} END AS denominator
    FROM candidates AS candidate
    LEFT JOIN subset_cells USING ({{ 'item_index' if length == 1 else 'id' }})
)
SELECT
    *,
    CASE WHEN denominator < {{ n }} THEN [{% for i in range(length + 1) %}cell_{{ i }}{{ ', ' if not loop.last }}{% endfor %}] END AS contingency_counts,
    {{ ratio('support_count', 'denominator') }} AS bond
FROM with_denominator
WHERE bond >= {{ min_bond | double }}
