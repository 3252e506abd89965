{# One row per distinct list of item flags and counts, with the indexes and the greatest size of the
   groups that have it. #}
SELECT flag_counts, list(group_index), max(group_size)
FROM (
    SELECT group_index, group_size, list_sort(list([item_flags, negation_flags, item_count]), 'ASC') AS flag_counts
    FROM (
        {{ flag_counts_sql | indent(8) }}
    )
    GROUP BY group_index, group_size
)
GROUP BY flag_counts
