{# One row per node and list of the previous level in which it occurs. #}
{% from 'search/list_level/queries.sql' import unnest_pairs %}
{% from 'macros/negation.sql' import is_negated %}
{% from 'macros/bits.sql' import bit_mask %}
{% from 'macros/joins.sql' import make_build_side %}
{% macro wrap_small_side(query) %}{{ make_build_side(query) if is_partitioned else '(%s)' % query }}{% endmacro %}
{# A list is skipped if its Bloom filter shows too few children. Two children can share a bit. #}
{% set parents %}
SELECT
    parent,
    bit_or({{ bit_mask('sibling') }}) AS child_signature,
    CASE WHEN count(*) = bit_count(bit_or({{ bit_mask('sibling') }})) THEN {{ min_node_count }} ELSE 1 END AS min_bit_count
FROM {{ nodes }}
{% if negation %}
WHERE NOT {{ is_negated('parent_item_index', negation) }}
{% endif %}
GROUP BY parent
HAVING bool_or(sibling_index > 0 AND is_extendable)
{%- endset %}
{# DuckDB scans a table of up to 122,880 rows with one thread, unless it is partitioned. #}
{% set partition_count = 2 if is_partitioned else 1 %}
WITH parents AS MATERIALIZED (
    {{ parents | indent }}
){% if negation %},
list_entries AS MATERIALIZED (
    SELECT rowid AS projection_id, unnest(nodes) AS node_id FROM {{ lists }}
){% endif %}

SELECT pair.projection_id, node.parent, node.id, node.bit
FROM (
{% for partition in range(partition_count) %}
    {{ unnest_pairs(
        lists,
        'bit_count(signature & child_signature) >= min_bit_count AND projection_id %% %d = %d' % (partition_count, partition),
        ', projection_id',
        ' AS entry JOIN %s AS parents ON parents.parent = entry.node' % wrap_small_side('SELECT * FROM parents'),
    ) }}
{% if not loop.last %}
    UNION ALL
{% endif %}
{% endfor %}
) AS pair
JOIN {{ wrap_small_side('SELECT id, parent, sibling, bit FROM %s' % nodes) }} AS node ON node.parent = pair.node AND node.sibling = pair.sibling
{% if negation %}
UNION ALL
{# A negated parent is supported by the lists that do not contain it. #}
SELECT list_entries.projection_id, node.parent, node.id, node.bit
FROM list_entries
JOIN (
    SELECT *
    FROM {{ nodes }}
    WHERE {{ is_negated('parent_item_index', negation) }} AND parent IN (SELECT parent FROM {{ nodes }} WHERE sibling_index > 0 AND is_extendable)
) AS node ON node.sibling = list_entries.node_id
ANTI JOIN list_entries AS parent_entry ON parent_entry.projection_id = list_entries.projection_id AND parent_entry.node_id = node.parent
{% endif %}
