{# One row per item of a wide table, with the index of its column. An item is a prefix, `=` and a
   value, each of which may contain `=`, so the longest of the `prefixes` counts. #}
SELECT item_value, arg_max(column_index, part_count) AS column_index
FROM (
    SELECT item_value, parts, unnest(range(1, len(parts))) AS part_count
    FROM (SELECT item_value, string_split(item_value, '=') AS parts FROM {{ item_counts }})
)
JOIN (
    SELECT unnest([{{ prefixes | map('literal') | join(', ') }}]) AS prefix, unnest({{ prefixes.values() | list }}) AS column_index
) ON prefix COLLATE C = array_to_string(parts[:part_count], '=')
GROUP BY item_value
