{# One row with two texts of one key, or NULL. Single letters come first. Only keys with a text
   other than their canonical one are grouped, which in a clean file are often none. #}
{% from 'macros/keys.sql' import fold_key, format_date_key %}
WITH keys AS NOT MATERIALIZED (
    SELECT raw_text, {{ fold_key('raw_text') if day_first is none else format_date_key('raw_text', day_first) }} AS canonical_text
    FROM {{ texts }}
)
SELECT arg_min(pair, (length(pair[1]), pair[1] < 'A', pair))
FROM (
    SELECT [min(raw_text), max(raw_text)] AS pair
    FROM keys
    SEMI JOIN (SELECT canonical_text FROM keys WHERE canonical_text <> raw_text) USING (canonical_text)
    GROUP BY canonical_text
    HAVING min(raw_text) <> max(raw_text)
)
