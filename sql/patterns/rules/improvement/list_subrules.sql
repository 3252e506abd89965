{# One row per rule or sub-rule whose antecedent is on one level of the lattice. #}
{% from 'patterns/rules/improvement/queries.sql' import join_subrule_edges %}
SELECT itemset_id, antecedent FROM {{ rules }} WHERE antecedent BETWEEN {{ first_id }} AND {{ last_id }}
{% if next_level %}
UNION
SELECT itemset_edge.subset_id, antecedent_edge.subset_id
FROM {{ join_subrule_edges(next_level, edges) }}
{% endif %}
