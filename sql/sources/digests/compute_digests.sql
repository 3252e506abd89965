{# One row per transaction, with a digest of its items. A duplicate item changes the digest, so that it
   can be computed before deduplication. Items are hashed with a constant, since hash(0) is 0, or with
   their step. A hash of two values is hashed again, since it is only an XOR.

   Searching each short transaction for duplicates costs half as much as a DISTINCT over all rows. #}
SELECT
    tid,
    digest,
    row_count,
    {{ 'weight' if weights else '1::BIGINT' }} AS copies,
{% if not detect_duplicates %}
    false AS may_have_duplicates
{% elif not has_list_comprehensions %}
    len(list_distinct(hashes)) < row_count AS may_have_duplicates
{% else %}
    CASE
        WHEN row_count > 128 THEN true
        ELSE list_sum([list_position(hashes, item_hash) FOR item_hash IN hashes]) < row_count * (row_count + 1) // 2
    END AS may_have_duplicates
{% endif %}
FROM (
    SELECT
        tid,
{% if detect_duplicates %}
        list((hash(item_value, 1) >> 33)::INTEGER) AS hashes,
{% endif %}
        hash(sum({{ 'hash(hash(item_value, step))' if has_steps else 'hash(item_value, 1)' }}::HUGEINT)) AS digest,
        count(*) AS row_count
    FROM {{ occurrences }}
    GROUP BY tid
)
{% if weights %}
JOIN {{ weights }} USING (tid)
{% endif %}
