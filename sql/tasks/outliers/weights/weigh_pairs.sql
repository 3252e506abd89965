{# One row per pair of values of two attributes that is far rarer than under independence, or with
   `only_unseen`, that no transaction has. A count with absent items follows by inclusion-exclusion. #}
{% from 'tasks/outliers/weights/queries.sql' import compute_deficit, round_weight %}
WITH pair_counts AS (
    SELECT list_min(items::VARCHAR[]) AS item_1, list_max(items::VARCHAR[]) AS item_2, support_count
    FROM (
        {{ pairs_sql | indent(8) }}
    )
),
paired_values AS (
    SELECT *, unnest({{ [0, 1] if has_negation else [0] }}) AS is_absent, 1 - 2 * is_absent AS sign FROM {{ items }}
),
pairs AS (
    SELECT
        list_filter([CASE a.is_absent WHEN 0 THEN a.item END, CASE b.is_absent WHEN 0 THEN b.item END], lambda item: item IS NOT NULL) AS items,
        list_filter([CASE a.is_absent WHEN 1 THEN a.item END, CASE b.is_absent WHEN 1 THEN b.item END], lambda item: item IS NOT NULL) AS negated,
        (a.is_absent * {{ n }}::BIGINT + a.sign * a.support_count)::DOUBLE * (b.is_absent * {{ n }}::BIGINT + b.sign * b.support_count) / {{ n }} AS expected_count,
        a.is_absent * b.is_absent * {{ n }}::BIGINT
            + a.is_absent * b.sign * b.support_count
            + b.is_absent * a.sign * a.support_count
            + a.sign * b.sign * coalesce(pair_counts.support_count, 0) AS pair_count
    FROM paired_values AS a
    JOIN paired_values AS b ON a.item < b.item AND a.attribute <> b.attribute
    LEFT JOIN pair_counts ON item_1 = a.item AND item_2 = b.item
)
{# With a minimum, a count of 0 weighs as a count of 1/2. #}
SELECT items, negated, {% if only_unseen %}1e0{% else %}{% call round_weight() %}{{ compute_deficit('pair_count', 'expected_count', deficit_factor) }}{% endcall %}{% endif %} AS weight, pair_count AS support_count
FROM pairs
WHERE {{ 'pair_count = 0' if only_unseen else 'pair_count < expected_count / %d' % deficit_factor }} AND {{ constraint_sql }}
ORDER BY weight DESC, expected_count DESC, items ASC, negated ASC
LIMIT {{ max_pair_count }}
