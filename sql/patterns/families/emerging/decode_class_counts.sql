{# One row per emerging pattern of the result, with its weighted count split by class. #}
{% from 'macros/emerging.sql' import growth_rate, background_count, target_count %}
{% from 'macros/measures.sql' import ratio %}
{% set target, background = target_count('pattern.support_count'), background_count('pattern.support_count') %}
SELECT
    pattern.* EXCLUDE (support_count, support),
    {{ target }} AS support_count,
    {{ ratio(target, partition.target) }} AS support,
    {{ background }} AS other_count,
    {{ ratio(background, partition.others) }} AS other_support,
    {{ growth_rate(target, background, partition) }} AS growth_rate
FROM (
    {{ itemsets_sql | indent }}
) AS pattern
