{# One row per value of an attribute. The absence of its items has no `item_value`. `bias` is 0 for a
   constant attribute, and approaches 2 for a rare value of an attribute with no dominant one. #}
WITH items AS (
    SELECT {{ 'domain' if layout == 'wide' else 'item' }} COLLATE C AS attribute, item COLLATE C AS item, item_value, item_counts.support_count
    FROM {{ domain_items }}
    JOIN {{ item_counts }} AS item_counts ON item COLLATE C = item_value::VARCHAR
)
SELECT
    row_number() OVER ()::INTEGER AS value_id,
    *,
    max(support_count) OVER (PARTITION BY attribute) AS mode_count,
    2 - pow(support_count / mode_count, 2) - mode_count / {{ n }} AS bias
FROM (
    SELECT * FROM items
    UNION ALL
    SELECT attribute, NULL, NULL, greatest({{ n }} - sum(support_count), 0)::BIGINT FROM items GROUP BY attribute
)
