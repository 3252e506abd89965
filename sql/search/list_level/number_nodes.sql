{# One row per node. Siblings have consecutive ids and sibling indexes, from the end of the search
   order, so a node's candidates are the `sibling_index` ids below its own. The first
   `local_count` siblings have a `bit` in the bitmasks of its `root`. #}
{% from 'macros/aggregates.sql' import aggregate_columns %}
{% from 'macros/bits.sql' import encode_root %}
{% from 'macros/items.sql' import index_columns %}
{% from 'macros/negation.sql' import is_negated %}
SELECT
    *,
    {{ encode_root('parent', length - 1) }} AS root,
    CASE WHEN sibling_index < {{ local_count }} THEN 1::BIGINT << sibling_index ELSE 0 END AS bit,
    is_extendable AND sibling_index >= {{ [local_count, 1] | max }} AS is_wide
FROM (
    SELECT
{% if is_single_parent %}
        row_number() OVER (ORDER BY candidate.sibling_index ASC)::INTEGER - 1 AS id,
        row_number() OVER (ORDER BY candidate.sibling_index ASC)::INTEGER - 1 AS sibling_index,
{% else %}
        row_number() OVER (ORDER BY parent ASC, candidate.sibling_index ASC)::INTEGER - 1 AS id,
        row_number() OVER (PARTITION BY parent ORDER BY candidate.sibling_index ASC)::INTEGER - 1 AS sibling_index,
{% endif %}
        {{ 'item_value' if length == 1 else 'parent_item_index' }},
{% if negation %}
        sum(({{ is_negated('item_index', negation) }})::INTEGER) OVER (PARTITION BY parent ORDER BY candidate.sibling_index ASC) AS negated_sibling_count,
{% endif %}
        parent,
        sibling,
        item_index,
        is_extendable,
        support_count{{ aggregate_columns(aggregates) }},
        parent_support_count,
{% for name in node_columns %}
        {{ name }},
{% endfor %}
        {{ index_columns(length) }}
    FROM (
        {{ candidates | indent(8) }}
    ) AS candidate
    WHERE is_node
)
