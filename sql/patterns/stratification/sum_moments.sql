{# One row per split, with the hypergeometric mean and variance of its count, summed over the strata.
   The terms are summed in fixed point, so that ties do not depend on the order of the rows. #}
{% macro sum_exactly(term) -%}
coalesce(sum(floor({{ term }})) + sum((({{ term }} - floor({{ term }})) * {{ (2 ** 62) | double }})::BIGINT)::DOUBLE / {{ (2 ** 62) | double }}, 0)
{%- endmacro %}
SELECT id, support_count, {{ sum_exactly('mean') }} AS expected_count, {{ sum_exactly('stratum_variance') }} AS variance
FROM (
    SELECT
        split.id,
        split.support_count,
        split.left_id,
        a.side_count * b.side_count / a.stratum_size AS mean,
        mean * ((a.stratum_size - a.side_count) * (a.stratum_size - b.side_count)) / (a.stratum_size * greatest(a.stratum_size - 1, 1)) AS stratum_variance
    FROM (
        SELECT split.id, support_count, left_side.id AS left_id, right_side.id AS right_id
        FROM {{ splits }} AS split
        JOIN {{ sides }} AS left_side ON left_side.item_indexes = left_indexes
        JOIN {{ sides }} AS right_side ON right_side.item_indexes = right_indexes
    ) AS split
    LEFT JOIN {{ counts }} AS b ON b.id = right_id
    LEFT JOIN {{ counts }} AS a ON a.id = left_id AND a.stratum_index = b.stratum_index
)
GROUP BY id, support_count, left_id
