{# One row per candidate that is within the bounds of its own length, which makes it a member, or of
   the next length, which makes it a node. The joins with its subsets are the subset prune. #}
{% set positions = range(1, length + 1) %}
{% macro rest_count(i) %}{{ 'item_%d' % (3 - i) if length == 2 else 'rest_%d' % i }}.support_count{% endmacro %}
{% macro min_rest_count(target_length) %}min_rest_count_{{ [target_length, max_bound_length] | min }}{% endmacro %}
{% macro is_within_bounds(target_length) -%}
{% for i in positions %}{{ ' AND ' if not loop.first }}{{ rest_count(i) }} - candidate.support_count >= item_{{ i }}.{{ min_rest_count(target_length) }}{% endfor %}
{% if length == 2 %} AND item_1.norm * item_2.norm >= item_1.min_statistic_{{ target_length }}{% endif %}
{%- endmacro %}
{% if length == 1 %}
SELECT *, true AS is_node, false AS is_member
FROM (
    {{ candidates_sql | indent }}
)
{% else %}
SELECT *
FROM (
    SELECT
        candidate.*,
{% if length < max_length %}
        {{ is_within_bounds(length + 1) }}
            {# It is also within the rest of a superset's other splits. #}
            AND candidate.support_count >= (SELECT min({{ min_rest_count(length + 1) }}) FROM {{ items }}{{ ' AS other WHERE other.group_index = item_1.group_index' if is_grouped }}) AS is_node,
{% else %}
        false AS is_node,
{% endif %}
        {{ is_within_bounds(length) }}
{% for i in positions if requires_low_count %}
            AND candidate.support_count::DOUBLE * {{ 'candidate.group_size' if is_grouped else n }} <= item_{{ i }}.support_count::DOUBLE * {{ rest_count(i) }}
{% endfor %}
            AS is_member
    FROM (
        {{ candidates_sql | indent(8) }}
    ) AS candidate
{% for i in positions %}
    JOIN {{ items }} AS item_{{ i }} ON item_{{ i }}.item_index = candidate.item_index_{{ i }}
{% if length > 2 %}
    JOIN {{ previous_nodes }} AS rest_{{ i }}
        ON {% for j in positions if j != i %}{{ ' AND ' if not loop.first }}rest_{{ i }}.item_index_{{ loop.index }} = candidate.item_index_{{ j }}{% endfor %}

{% endif %}
{% endfor %}
{% if length == 2 %}
    WHERE coalesce(item_1.column_index <> item_2.column_index, true)
{% endif %}
)
WHERE is_node OR is_member
{% endif %}
