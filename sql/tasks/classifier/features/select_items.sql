{# One row per item that gets a bitmap: the bins in $1, and then the other items that occur at least
   twice. Above `max_item_count`, those with the largest G-test term in any class are selected. #}
WITH bins AS (
    SELECT unnest($1::VARCHAR[]) AS item_text, generate_subscripts($1::VARCHAR[], 1) - 1 AS bitmap_index
),
unbinned_items AS (
    SELECT * FROM {{ item_counts }} WHERE support_count > 1 AND item_value::VARCHAR NOT IN (SELECT item_text FROM bins)
)
SELECT item_value, bitmap_index::INTEGER AS bitmap_index, true AS is_bin FROM {{ item_counts }} JOIN bins ON item_text = item_value::VARCHAR
UNION ALL
SELECT item_value, (len($1::VARCHAR[]) + row_number() OVER (ORDER BY item_value ASC) - 1)::INTEGER, false
{% if item_counts.row_count <= max_item_count %}
FROM unbinned_items
{% else %}
FROM (
    SELECT item_value
    FROM (SELECT item_value, class_index, sum(weight) AS observed_count FROM {{ occurrences }} JOIN {{ samples }} USING (tid) GROUP BY ALL)
    JOIN (SELECT class_index, sum(weight) / {{ transaction_count }} AS class_fraction FROM {{ samples }} GROUP BY class_index) USING (class_index)
    JOIN unbinned_items USING (item_value)
    GROUP BY item_value
    ORDER BY max(observed_count * ln(observed_count / (class_fraction * support_count))) DESC, item_value ASC
    LIMIT {{ max_item_count }}
)
{% endif %}
