{# One row per candidate that is rare, or is frequent and may be a generator. If no candidate
   can be rare, there is no node, which ends the search.
   As one CASE, the test stays above the joins, where it does not distort cardinality estimates. #}
{% from 'macros/groups.sql' import format_count %}
{% set min_count = format_count(min_count) %}
SELECT *, support_count >= {{ min_count }} AS is_node
FROM (
    {{ candidates_sql | indent }}
)
WHERE CASE
    WHEN support_count < {{ min_count }} THEN true
    ELSE {{ min_count }} > {{ min_candidate_count }} AND support_count < {{ 'least(parent_support_count, sibling_support_count)' if has_sibling_count else 'parent_support_count' }}
END
