{# One row per candidate with at least `min_all_confidence`. `denominator` is the count of its most
   frequent item. Bond has larger denominators, so for bond this is a prefilter. #}
{% from 'macros/measures.sql' import ratio %}
SELECT *
FROM (
    SELECT
        *,
        greatest(parent_denominator, sibling_denominator, support_count) AS denominator,
        {{ ratio('support_count', 'denominator') }} AS all_confidence
    FROM (
        {{ candidates_sql | indent(8) }}
    )
)
WHERE all_confidence >= {{ min_all_confidence | double }}
