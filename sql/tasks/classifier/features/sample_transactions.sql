{# One row per sample: a transaction that represents `weight` transactions of its class. A large
   class is sampled with probability 1 / weight. $1 lists the classes. #}
SELECT tid, class_index, weight, (row_number() OVER (ORDER BY tid ASC) - 1)::INTEGER AS sample_index
FROM (
    SELECT
        tid,
        list_position($1::VARCHAR[], class) - 1 AS class_index,
        (count(*) OVER (PARTITION BY class) - 1) // {{ max_samples_per_class }} + 1 AS weight,
        row_number() OVER (PARTITION BY class ORDER BY tid ASC) AS index_in_class
    FROM {{ members }}
)
WHERE hash(index_in_class) % weight = 0
