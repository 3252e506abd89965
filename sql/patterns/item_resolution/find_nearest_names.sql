{# One row for each of the three item names that are most similar to `name`. #}
{% from 'macros/negation.sql' import item_name %}
SELECT {{ item_name() }} AS name
FROM {{ item_counts }}
ORDER BY
    contains(lower(name), lower({{ name | literal }})) DESC,
    jaro_winkler_similarity(lower(name), lower({{ name | literal }})) DESC,
    support_count DESC,
    item_value ASC
LIMIT 3
