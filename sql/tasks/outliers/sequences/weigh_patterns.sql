{# One row per rare item, ordered pair or pattern with an absent item, and one for any unseen item.
   Each order with an unseen item is unseen too, so it weighs as ten patterns of count 0. #}
{% from 'tasks/outliers/weights/queries.sql' import round_weight %}
SELECT items, negated, {% call round_weight() %}pattern_count / (support_count + 0.5::DOUBLE){% endcall %} AS weight, support_count
FROM (
    SELECT items::VARCHAR[] AS items, []::VARCHAR[] AS negated, support_count, 1 AS pattern_count FROM ({{ sequences_sql }})
    UNION ALL
    SELECT items::VARCHAR[], negated::VARCHAR[], support_count, 1 FROM ({{ itemsets_sql }}) WHERE len(negated) = 1
    UNION ALL
    SELECT [{{ unseen_item | literal }}], [], 0, 10
)
