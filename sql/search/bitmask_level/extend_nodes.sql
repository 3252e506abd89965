{# One row per counted candidate, with the columns that it receives from its parent and its last
   item. `length` is set only in a synchronous search. #}
{% from 'macros/bits.sql' import count_items %}
{% from 'macros/items.sql' import insert_item_index %}
{% from 'macros/negation.sql' import count_negated_items %}
{% set max_negated = negation and negation.max_negated %}
{% set joins_sibling = columns.sibling or length or max_negated %}
SELECT
{% if length %}
    counts.rowid AS id,
    {{ insert_item_index('node', length, 'sibling.item_index') }},
{% endif %}
{% if joins_sibling %}
    sibling.item_index,
{% endif %}
{% for name in columns.parent %}
    node.{{ name }} AS parent_{{ name }},
{% endfor %}
{% for name in columns.sibling %}
    sibling.{{ name }} AS sibling_{{ name }},
{% endfor %}
{% if max_negated %}
    {{ count_negated_items(negation) }} AS negated_count,
{% endif %}
{% if is_grouped %}
    node.group_size,
{% endif %}
{% if with_perfect_mask %}
    node.perfect_mask{{ ' | counts.common_mask' if with_common_mask }} AS perfect_mask,
{% endif %}
    {{ count_items('counts.root', 'counts.itemset') }} + 1 AS length,
    counts.*
FROM {{ counts }} AS counts
{% if columns.parent or length or max_negated or with_perfect_mask or is_grouped %}
JOIN {{ candidates }} AS node ON node.root = counts.root AND node.itemset = counts.itemset
{% endif %}
{% if joins_sibling %}
JOIN {{ members }} AS sibling ON sibling.root = counts.root AND sibling.bit = counts.bit
{% endif %}
{% if max_negated %}
WHERE {{ count_negated_items(negation) }} <= {{ max_negated }}
{% endif %}
