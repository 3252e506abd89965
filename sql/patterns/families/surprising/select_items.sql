{# One row per item that a significant itemset can contain. Two terminal items are never in one, so
   the search does not count their pairs, which are most of the pairs of sparse data. #}
{% set min_statistic, group = 'min_statistic_2', '(PARTITION BY group_index)' if is_grouped else '()' %}
SELECT *, norm * norm < {{ min_statistic }} AS is_terminal
FROM (
    {{ items_sql | indent }}
)
JOIN {{ item_bounds }} USING (item_value)
WHERE isfinite(min_rest_count_2)
QUALIFY norm * max(norm) OVER {{ group }} >= {{ min_statistic }}
    AND support_count >= min(min_rest_count_2) OVER {{ group }}
{% if has_contained_items %}
    AND (is_contained OR norm * min(norm) FILTER (is_contained) OVER {{ group }} >= {{ min_statistic }})
{% endif %}
