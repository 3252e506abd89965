{# A row is a pair of the top items, the number of sampled patterns that contain both, and the number
   of distinct items. Each item is also paired with itself. #}
{% from 'macros/pattern_items.sql' import format_pattern %}
WITH patterns AS (
    SELECT row_number() OVER () AS pattern_id, items
    FROM (SELECT {{ 'unnest(patterns[:10])::VARCHAR[]' if is_outliers else format_pattern('items', columns) }} AS items FROM {{ sample }})
    WHERE len(items) > 1
),
occurrences AS (SELECT pattern_id, unnest(items) COLLATE C AS item FROM patterns),
top_items AS (SELECT item FROM occurrences GROUP BY item ORDER BY count(*) DESC, item ASC LIMIT {{ max_item_count }}),
top_occurrences AS (SELECT * FROM occurrences SEMI JOIN top_items USING (item))
SELECT a.item, b.item, count(*) AS pattern_count, (SELECT count(DISTINCT item) FROM occurrences) AS item_count
FROM top_occurrences AS a
JOIN top_occurrences AS b ON b.pattern_id = a.pattern_id AND b.item >= a.item
GROUP BY a.item, b.item
ORDER BY pattern_count DESC, a.item ASC, b.item ASC
