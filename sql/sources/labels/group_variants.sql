{# One row per label text, with the most frequent variant of its class. Among numeric labels, a null
   token such as ? or NaN is not a class. #}
{% from 'macros/labels.sql' import label_key %}
{% from 'macros/parsing.sql' import is_null_token %}
SELECT label_text, key, first_value(label_text) OVER (PARTITION BY key ORDER BY row_count DESC, label_text ASC) AS class
FROM (
    SELECT class AS label_text, {{ 'sum(copies)' if has_copies else 'count(*)' }} AS row_count, {{ label_key('class', label) | indent }} AS key, {{ is_null_token('class') }} AS is_null_token
    FROM {{ rows }}
    WHERE class IS NOT NULL
    GROUP BY class
    QUALIFY NOT (is_null_token AND bool_and(is_null_token OR TRY_CAST(key AS DOUBLE) IS NOT NULL) OVER ())
)
