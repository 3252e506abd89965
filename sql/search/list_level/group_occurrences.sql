{# One row per parent and transaction, with the `mask` of the local children that occur in it. If
   the parent has wide children, `nodes` lists all that occur, and `signature` is their Bloom filter. #}
{% from 'macros/bits.sql' import bit_mask %}
{% from 'macros/aggregates.sql' import join_aggregates, aggregate_columns, weight_column %}
SELECT grouped.parent, grouped.mask{{ ', grouped.nodes, grouped.signature' if has_lists }}{{ aggregate_columns(aggregates) }}{{ weight_column(aggregates) }}
FROM (
    SELECT
        projection_id,
        parent,
{% if has_lists %}
        list(id){{ ' FILTER (parent IN (SELECT parent FROM %s WHERE is_wide))' % nodes if not is_single_parent }} AS nodes,
        bit_or({{ bit_mask('id') }}) AS signature,
{% endif %}
        bit_or(bit) AS mask
    FROM (
        {{ node_occurrences | indent(8) }}
    )
    GROUP BY projection_id, parent
    HAVING count(*) >= {{ min_node_count }}
) AS grouped
{{ join_aggregates(aggregates, source, source_key) }}
