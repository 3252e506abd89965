{# One row per candidate with exactly one consequent item. The item index before that of a consequent
   item is the same item in the antecedent role. #}
SELECT
    *,
    {{ 'item_index' if length == 1 else 'parent_consequent_item' }} AS consequent_item,
    coalesce(parent_consequent_item_count, support_count) AS consequent_item_count
FROM (
    {{ candidates_sql | indent }}
)
{% if length == 2 %}
WHERE item_index <> parent_consequent_item - 1 AND item_index NOT IN (SELECT item_index FROM {{ items }} WHERE is_rare_consequent)
{% endif %}
