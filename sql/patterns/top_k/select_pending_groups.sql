{# One row per group in `groups` that has fewer than k `patterns` within the score bound. The bound of
   lift depends on the group's n. #}
{% from 'macros/groups.sql' import get_group_index %}
{% from 'macros/measures.sql' import ratio %}
{% set bound = ratio('group_size', max_count - 1) if ranking.by == 'lift' else score_bound | double %}
SELECT group_index
FROM {{ groups }}
ANTI JOIN (
    SELECT group_index
    FROM (SELECT {{ get_group_index(grouped_items, item_columns) }} AS group_index, {{ ranking.by }} AS score FROM {{ patterns }} AS pattern)
    JOIN {{ grouped_items.groups.table }} USING (group_index)
    WHERE score >= {{ bound }}
    GROUP BY group_index
    HAVING count(*) = {{ ranking.top_k }}
) USING (group_index)
