{# One row for each of the `size` strongest patterns of a class. #}
SELECT row_number() OVER (ORDER BY strength DESC, len(items) ASC, items ASC) AS id, *
FROM (
    SELECT items, items[:0] AS negated, support, growth_rate, support / (1 + 1 / growth_rate) AS strength
    FROM {{ patterns }}
)
QUALIFY id <= {{ size }}
