{# One row with totals over all transactions, in the field order of Digests. #}
SELECT
    coalesce(sum(copies) FILTER (tid IS NOT NULL), 0) AS transaction_count,
    coalesce(sum(row_count), 0) AS total_row_count,
    coalesce(sum(row_count) FILTER (tid IS NULL), 0) AS keyless_row_count,
    coalesce(sum(row_count) FILTER (may_have_duplicates), 0) AS possible_duplicate_count,
    coalesce(sum(digest::HUGEINT * copies) FILTER (tid IS NOT NULL), 0)::VARCHAR AS fingerprint
FROM {{ digests }}
