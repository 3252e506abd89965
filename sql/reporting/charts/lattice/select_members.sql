{# A row is a sampled pattern with the members of its diagram: all items of a full lattice, or else
   the pattern's items and the most frequent others. #}
{% from 'macros/pattern_items.sql' import get_positive_items, get_negated_items %}
SELECT
    rank,
    members,
    len(members) AS member_count,
    {{ 'member_count' if is_full_lattice else 'len(pattern_items)' }} AS base_count,
    list_sum([1 << (list_position(members, member) - 1) FOR member IN pattern_items])::BIGINT AS pattern_mask
FROM (
    SELECT
        raremine_rank AS rank,
        [{'item_value': item, 'is_negated': false} FOR item IN list_sort({{ get_positive_items(columns) }}, 'ASC')]
            || [{'item_value': item, 'is_negated': true} FOR item IN list_sort({{ get_negated_items(columns) }}, 'ASC')] AS pattern_items,
{% if is_full_lattice %}
        list_sort(most_frequent_items, 'ASC') AS members
{% else %}
        pattern_items || [other FOR other IN most_frequent_items IF NOT list_contains([member.item_value FOR member IN pattern_items], other.item_value)][:{{ superset_count }}] AS members
{% endif %}
    FROM {{ sample }}, (
        SELECT min_by({'item_value': item_value, 'is_negated': false}, (-support_count, item_value), {{ max_length + superset_count }}) AS most_frequent_items
        FROM {{ item_counts }}
    )
    WHERE length <= {{ max_length }}{{ ' AND raremine_rank = ' ~ rank if rank }}
)
