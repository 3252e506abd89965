{# One row per candidate that can give a confident rule, with the count of its longest antecedent. A node
   `is_open` if an antecedent item can still follow, in which case that item's nodes need all its children
   as siblings. #}
{% from 'macros/measures.sql' import ratio %}
{% if length == 1 %}
SELECT
    *,
    support_count AS antecedent_count,
    is_antecedent AND search_rank > min(CASE WHEN is_antecedent THEN search_rank END) OVER (PARTITION BY parent) AS is_open
{% else %}
SELECT
    *,
    CASE WHEN sibling_is_antecedent THEN support_count ELSE parent_antecedent_count END AS antecedent_count,
    sibling_is_antecedent AS is_antecedent,
    sibling_is_open AS is_open
{% endif %}
FROM (
    {{ candidates_sql | indent }}
)
{% if length > 1 %}
WHERE parent_is_open OR {{ ratio('support_count', 'parent_antecedent_count') }} >= {{ min_confidence | double }}
{% endif %}
