{# One row per text in the group column `number` that is a `variant` of a more frequent one. With
   `day_first`, these are the formats of one date. #}
{% from 'macros/keys.sql' import fold_key, format_date_key %}
SELECT
    variant,
    first_value(variant) OVER (PARTITION BY {{ fold_key('variant') if day_first is none else format_date_key('variant', day_first) }} ORDER BY size DESC, variant = upper(variant) ASC, variant ASC) AS canonical
FROM (
    SELECT group_{{ number }} AS variant, {{ 'sum(weight)' if weights else 'count(*)' }} AS size
    FROM {{ values }}{{ ' JOIN %s USING (tid)' % weights if weights }}
    GROUP BY variant
)
QUALIFY variant <> canonical
