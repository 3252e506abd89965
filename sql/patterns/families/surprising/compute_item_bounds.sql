{# One row per item, with its norm and, for each of the `lengths`, the least number of transactions
   that must contain the rest of an itemset without it. That number is least if they are all in one
   stratum, and infinite if the item varies in none. See patterns/families/surprising.py. #}
WITH stratum_counts AS (
{% if strata %}
    SELECT item_value, sum(weight)::DOUBLE AS item_count, any_value(stratum_size)::DOUBLE AS n
    FROM {{ occurrences }}
    JOIN (SELECT tid, stratum_index, weight, sum(weight) OVER (PARTITION BY stratum_index) AS stratum_size FROM {{ strata }}) USING (tid)
    WHERE item_value IS NOT NULL
    GROUP BY item_value, stratum_index
{% else %}
    SELECT item_value, support_count::DOUBLE AS item_count, {{ n }}::DOUBLE AS n FROM {{ item_counts }}
{% endif %}
),
statistics AS (
    SELECT item_value{% for length in lengths %}, min_statistic_{{ length }}{% endfor %}

    FROM {{ item_counts }}
    JOIN (
        VALUES {% for shape, values in min_statistics.items() %}({{ shape | join(', ') }}, {{ values | map('double') | join(', ') }}){{ ', ' if not loop.last }}{% endfor %}

    ) AS shapes(group_size, group_item_count{% for length in lengths %}, min_statistic_{{ length }}{% endfor %}) {{ 'USING (group_size, group_item_count)' if is_grouped else 'ON true' }}
),
bounds AS (
    SELECT
        item_value,
{% for length in lengths %}
{% set statistic = 'min_statistic_%d' % length %}
        any_value({{ statistic }}) AS {{ statistic }},
        min(CASE
            WHEN {{ statistic }} = 0 THEN 0
            WHEN item_count = n THEN 'infinity'::DOUBLE
            WHEN {{ statistic }} <= n - 1 THEN {{ statistic }} * n / ((n - 1) * odds + {{ statistic }})
            ELSE {{ statistic }} * (n - item_count) / (n - 1)
        END) AS min_rest_count_{{ length }},
{% endfor %}
        sqrt(sum((n - 1) * odds * odds)) AS norm
    FROM (SELECT *, item_count / greatest(n - item_count, 1) AS odds FROM stratum_counts)
    JOIN statistics USING (item_value)
    GROUP BY item_value
)
{% if item_columns_sql %}
SELECT * FROM bounds LEFT JOIN (
    {{ item_columns_sql | indent }}
) USING (item_value)
{% else %}
SELECT *, NULL::INTEGER AS column_index FROM bounds
{% endif %}
