{# One row per new pattern, in which one item is replaced by some column's item with the highest
   growth rate. $1 lists the column names. Basket items have no column, so they form one group. #}
{% from 'macros/emerging.sql' import growth_rate, background_count, target_count %}
WITH frequent_items AS MATERIALIZED (
    SELECT
        item_value,
        item_index,
        list_max([{'length': len(name), 'name': name} FOR name IN $1::VARCHAR[] IF item_value::VARCHAR = name OR starts_with(item_value::VARCHAR, name || '=') OR starts_with(item_value::VARCHAR, name || '.')]).name AS column_name,
        {{ target_count('item_counts.support_count') }} AS target_count,
        {{ growth_rate(target_count('item_counts.support_count'), background_count('item_counts.support_count'), partition) }} AS growth_rate
    FROM {{ item_counts }} AS item_counts
    JOIN {{ item_indexes }} USING (item_value)
    WHERE target_count >= {{ min_count }}
),
replacements AS (
    SELECT * FROM frequent_items QUALIFY row_number() OVER (PARTITION BY column_name ORDER BY growth_rate DESC, target_count DESC, item_index ASC) = 1
),
encoded_patterns AS (
    SELECT list(item_index) AS item_indexes, list({'item_index': item_index, 'column_name': column_name}) AS items
    FROM (SELECT id, unnest(items) AS item_value FROM {{ patterns }})
    JOIN frequent_items USING (item_value)
    GROUP BY id
)
SELECT row_number() OVER () AS id, item_indexes
FROM (
    SELECT list_sort([item.item_index FOR item IN remaining_items] || [replacements.item_index], 'ASC') AS item_indexes
    FROM (
        SELECT [item FOR item IN items IF item.item_index <> removed_index] AS remaining_items
        FROM (SELECT items, unnest(item_indexes) AS removed_index FROM encoded_patterns)
    )
    JOIN replacements ON len([1 FOR item IN remaining_items IF item.item_index = replacements.item_index OR item.column_name = replacements.column_name]) = 0
    EXCEPT
    SELECT list_sort(item_indexes, 'ASC') FROM encoded_patterns
)
