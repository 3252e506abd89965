{# One row, with the fields of ListStatistics. #}
{% from 'macros/negation.sql' import is_negated %}
SELECT
    sum(sibling_index * is_wide::INTEGER) AS wide_candidate_count,
{% if negation %}
    sum(CASE WHEN {{ is_negated('item_index', negation) }} THEN sibling_index ELSE negated_sibling_count END * is_wide::INTEGER) AS negated_candidate_count,
{% else %}
    0 AS negated_candidate_count,
{% endif %}
    sum(CASE WHEN bit <> 0 AND is_extendable THEN sibling_index END) AS local_candidate_count,
    count(nullif(bit, 0)) AS local_node_count,
    bit_count(bit_or(bit)) AS bit_count
FROM {{ nodes }}
