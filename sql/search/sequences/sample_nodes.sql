{# One row per sampled node, which stands for `sample_weight` nodes. A node is drawn in proportion to
   its weight and its support count, as it then has more descendants. `parents` are a sample too.
   In place of its subsets, a node has the single item whose pairs include all its extensions. #}
SELECT
    id, parent, item_index, word, bit, item_indexes, support_count,
    [item_indexes[{{ -1 if has_gap else 1 }}]] AS subsets,
    sample_weight / probability AS sample_weight
FROM (
    SELECT *, least({{ sample_size }} * sample_weight * support_count / sum(sample_weight * support_count) OVER (), 1) AS probability
    FROM (
{% if parents %}
        SELECT node.*, parent.sample_weight FROM {{ nodes }} AS node JOIN {{ parents }} AS parent ON parent.id = node.parent
{% else %}
        SELECT *, 1::DOUBLE AS sample_weight FROM {{ nodes }}
{% endif %}
    )
)
WHERE hash(hash(item_indexes)) / pow(2, 64) < probability
