{# One row, with the highest count and the lowest length from which the search needs more than
   `capacity` rows. A row exists at every minimum up to its `max_minimum`. #}
{% from 'search/estimation/queries.sql' import get_entry %}
WITH costs AS (
    SELECT
        length,
        {{ 'support_count' if retains_nodes else 'parent_count' }} AS max_minimum,
        sample_weight * {{ get_entry(row_factors, 'length') }} AS cost
    FROM {{ rows }}
    UNION ALL
    SELECT length + 1, support_count, sample_weight * candidate_share FROM {{ rows }} WHERE is_node
)
SELECT
    (SELECT max(max_minimum) FROM (SELECT max_minimum, sum(cost) OVER (ORDER BY max_minimum DESC) AS total FROM costs) WHERE total > {{ capacity | double }}),
    (SELECT min(length) FROM (SELECT length, sum(cost) OVER (ORDER BY length ASC) AS total FROM costs) WHERE total > {{ capacity | double }})
