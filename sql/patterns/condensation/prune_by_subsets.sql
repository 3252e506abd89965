{# One row per itemset whose immediate subsets all have a higher count, of at least `min_count`.
   A subset that is missing from `subsets` fails the test. #}
{% from 'macros/groups.sql' import format_count %}
{% import 'macros/items.sql' as items %}
{% if length == 1 %}
SELECT * FROM {{ itemsets }}{{ ' WHERE support_count < ' ~ n if not min_count }}
{% else %}
SELECT *
FROM {{ itemsets }}
WHERE rowid IN (
    SELECT candidate.row
    FROM {{ items.join_subsets('SELECT rowid AS row, * FROM ' ~ itemsets, subsets, length) | indent }}
    GROUP BY candidate.row
    HAVING count(*) = {{ length }} AND min(subset.support_count) >= greatest(max(candidate.support_count) + 1, max({{ format_count(min_count) }}))
)
{% endif %}
