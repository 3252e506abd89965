{# A row is one of `top_rows`, or one of up to `extra_row_count` that represent the rest: the most
   frequent itemsets of each length, or the best pattern in each grid cell of the overview chart. #}
WITH top_rows AS (SELECT id FROM ({{ top_rows }})),
extra_rows AS (
{% if is_itemsets %}
    SELECT unnest(ids[:{{ extra_row_count }} // length_count]) AS id
    FROM (SELECT min_by(id, (-support_count, items), {{ extra_row_count }}) AS ids, count(*) OVER () AS length_count FROM {{ result }} GROUP BY length)
{% else %}
{% set y, measure, tie_breakers = ('confidence', 'lift', 'antecedent, consequent') if is_rules else ('ln(other_count + 1)', 'growth_rate', 'items') %}
    SELECT arg_min(id, (-{{ measure }}, length, {{ tie_breakers }})) AS id
    FROM {{ result }}, (SELECT min(ln(support)) AS min_x, max(ln(support)) AS max_x, min({{ y }}) AS min_y, max({{ y }}) AS max_y FROM {{ result }})
    GROUP BY floor(49 * (ln(support) - min_x) / (max_x - min_x + 1e-9)), floor({{ extra_row_count // 50 - 1 }} * ({{ y }} - min_y) / (max_y - min_y + 1e-9))
{% endif %}
)
SELECT * FROM {{ result }} WHERE id IN (SELECT id FROM top_rows UNION SELECT id FROM extra_rows)
