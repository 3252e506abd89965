{# One row per transaction and item, or ancestor of an item. #}
WITH items AS NOT MATERIALIZED (
    SELECT tid, item_value{{ '::VARCHAR COLLATE C AS item_value' if as_text }} FROM {{ occurrences }}
)
SELECT tid, item_value FROM items
UNION
SELECT tid, ancestor FROM items JOIN {{ ancestors }} USING (item_value)
