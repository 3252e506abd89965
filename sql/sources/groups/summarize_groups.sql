{# One row with the least and the greatest group size, and a fingerprint of the groups and of the
   transactions in each. The sizes cover the empty transactions, which have no digest. #}
{% from 'macros/groups.sql' import value_columns %}
SELECT
    min(group_size),
    max(group_size),
    (sum(hash(hash({{ value_columns(column_count) }}, group_size))::HUGEINT) + (
        SELECT coalesce(sum(hash(hash(digest, group_index))::HUGEINT * copies), 0) FROM {{ digests }} JOIN {{ members }} USING (tid)
    ))::VARCHAR
FROM {{ groups }}
