{# One row per row of the refreshed result. One that was stored keeps its id and its values in the
   user's columns. A new one gets an id above `last_id`, and those columns' defaults.
   A running count with FILTER is over 30 times slower than this sum. #}
{% from 'incremental/macros.sql' import compare_columns %}
SELECT
    new.*{% if last_id is not none %} REPLACE (
        coalesce(old.id, {{ last_id }} + sum((old.id IS NULL)::INTEGER) OVER (ROWS UNBOUNDED PRECEDING)::BIGINT) AS id
    ){% endif %}{% for name, default in user_columns.items() %},
    CASE WHEN old.raremine_is_stored THEN old.{{ name | identifier }} ELSE {{ default }} END AS {{ name | identifier }}{% endfor %}

FROM {{ rows }} AS new
LEFT JOIN (SELECT *, true AS raremine_is_stored FROM {{ name }}) AS old ON {{ compare_columns('new', 'old', key_columns, as_text) }}
