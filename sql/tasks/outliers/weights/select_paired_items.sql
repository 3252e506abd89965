{# One row per item whose pairs are counted. Attributes are ranked by their Gini impurity. #}
SELECT attribute, item, item_value, support_count
FROM {{ values }}
SEMI JOIN (
    SELECT attribute, sum(support_count::HUGEINT * support_count) AS sum_of_squares
    FROM {{ values }}
    GROUP BY attribute
    HAVING max(support_count) < {{ n }}
    ORDER BY sum_of_squares ASC, attribute ASC
    LIMIT {{ max_attribute_count }}
) USING (attribute)
WHERE item IS NOT NULL AND support_count >= {{ min_count }}
ORDER BY support_count DESC, item ASC
LIMIT {{ max_item_count }}
