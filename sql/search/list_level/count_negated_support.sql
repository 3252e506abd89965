{# The support count on lists with negated items. One row per candidate of a wide node.

   `positive_counts` counts each negated item where its positive item occurs. The support with a
   negated sibling is the node's support minus that count. The outer join retains the candidates
   whose positive items never co-occur. #}
{% from 'macros/negation.sql' import is_negated %}
{% set is_node_negated, is_sibling_negated = is_negated('node.item_index', negation), is_negated('sibling.item_index', negation) %}
WITH positive_counts AS MATERIALIZED (
    {{ positive_counts | indent }}
)
{# Most pairs of positive items never occur, so they bypass the candidate join. #}
SELECT node, sibling, support_count
FROM positive_counts
WHERE support_count >= {{ min_count }}
{% for column in ('node', 'sibling') %}
    AND {{ column }} IN (SELECT id FROM {{ nodes }} WHERE NOT {{ is_negated('item_index', negation) }})
{% endfor %}
UNION ALL
SELECT *
FROM (
    SELECT node, sibling, CASE WHEN is_sibling_negated THEN node_count - positive_count ELSE positive_count END AS support_count
    FROM (
        SELECT
            node.id AS node,
            sibling.id AS sibling,
            node.support_count AS node_count,
            {{ is_sibling_negated }} AS is_sibling_negated,
            {# Pairs are counted in the parent's lists, so a negated node needs the complement too. #}
            CASE WHEN {{ is_sibling_negated }} THEN node.parent_support_count - sibling.support_count ELSE sibling.support_count END AS parent_positive_count,
            CASE WHEN {{ is_node_negated }} THEN parent_positive_count - coalesce(pair.support_count, 0) ELSE coalesce(pair.support_count, 0) END AS positive_count
        FROM {{ nodes }} AS node
        JOIN {{ nodes }} AS sibling ON sibling.parent = node.parent AND sibling.id < node.id
        LEFT JOIN positive_counts AS pair ON pair.node = node.id AND pair.sibling = sibling.id
        WHERE node.is_wide AND ({{ is_node_negated }} OR {{ is_sibling_negated }}{{ ' OR pair.support_count IS NULL' if min_count <= 0 }})
    )
)
WHERE support_count >= {{ min_count }}
