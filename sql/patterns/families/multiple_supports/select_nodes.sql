{# One row per candidate that reaches the lowest minimum that a descendant of its parent can have.
   `suffix_min_count` is the lowest minimum among its last item and all later items. #}
{% if length == 1 %}
SELECT
    *,
    min(min_support_count) OVER (PARTITION BY parent ORDER BY search_rank ASC) AS suffix_min_count
{% else %}
SELECT
    *,
    least(parent_min_support_count, sibling_min_support_count) AS min_support_count,
    sibling_suffix_min_count AS suffix_min_count
{% endif %}
FROM (
    {{ candidates_sql | indent }}
)
{% if length > 1 %}
WHERE support_count >= least(parent_min_support_count, parent_suffix_min_count)
{% endif %}
