{# One row per item. `item_index` is the output order. The search order is by descending
   `search_rank`, normally from the rarest item, so that large projections have few items. #}
SELECT
    *,
    row_number() OVER (ORDER BY is_negated ASC, item_value ASC{% for column in order %}, {{ column }} DESC NULLS FIRST{% endfor %})::INTEGER AS item_index,
    row_number() OVER (
        ORDER BY {% for column in order %}{{ column }} DESC NULLS FIRST, {% endfor %}is_negated DESC, support_count DESC, item_value ASC
    )::INTEGER - 1 AS search_rank
FROM (
    {{ item_counts | indent }}
)
