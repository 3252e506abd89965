{# The model as a sum over the items of a sequence and their pairs. One row per `first` and `second` item
   code, with the weight if they occur in this order, and the weight if they occur at all. An absent item
   adds its weight anyway, and subtracts it where it is present.

   The code 0 is no item. A single item has its text, and the row of no item has the weight of an unseen
   item and the intercept. #}
WITH codes AS MATERIALIZED (
    SELECT item, row_number() OVER (ORDER BY item COLLATE C ASC) AS code FROM {{ values }}
),
patterns AS MATERIALIZED (
    SELECT coalesce(first.code, 0) AS first, second.code AS second, absent.code AS absent, weight
    FROM {{ weights }}
    LEFT JOIN codes AS first ON first.item = items[1] COLLATE C
    LEFT JOIN codes AS second ON second.item = items[2] COLLATE C
    LEFT JOIN codes AS absent ON absent.item = negated[1] COLLATE C
    WHERE items <> [{{ unseen_item | literal }}]
)
SELECT first, second, max(item), sum(order_weight), sum(weight)
FROM (
    SELECT code AS first, 0 AS second, item, 0::DOUBLE AS order_weight, 0::DOUBLE AS weight FROM codes
    UNION ALL
    SELECT 0, 0, NULL, coalesce(max(weight), 0), 0 FROM {{ weights }} WHERE items = [{{ unseen_item | literal }}]
    UNION ALL
    SELECT first, second, NULL, weight, 0 FROM patterns WHERE second IS NOT NULL
    UNION ALL
    SELECT first, 0, NULL, 0, weight FROM patterns WHERE second IS NULL
    UNION ALL
    SELECT absent, first, NULL, 0, -weight FROM patterns WHERE absent IS NOT NULL
)
GROUP BY first, second
ORDER BY first ASC, second ASC
