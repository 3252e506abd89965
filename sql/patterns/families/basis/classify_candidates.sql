{# One row per itemset of the basis, with its kind. `zero_cell` is the zero cell whose negated items
   sort first. Only a main itemset retains its contingency counts. #}
{% set cell_order %}
list_grade_up(list_transform(range({{ 2 ** length }}), lambda i: list_filter(range({{ length }}), lambda j: (i >> j) & 1 = 1)), 'ASC')
{%- endset %}
SELECT
    * EXCLUDE (contingency_counts),
    CASE WHEN kind = 'main' THEN contingency_counts END AS contingency_counts,
    CASE WHEN kind = 'zero' THEN {{ cell_order }}[list_position(list_select(contingency_counts, {{ cell_order }}), 0)] - 1 ELSE 0 END AS zero_cell
FROM (
    SELECT
        *,
        CASE
            WHEN list_max(contingency_counts) < {{ min_count }} THEN 'infrequent'
            WHEN list_contains(contingency_counts, 0) THEN 'zero'
            ELSE 'main'
        END AS kind
    FROM (
        {{ candidates_sql | indent(8) }}
    )
)
