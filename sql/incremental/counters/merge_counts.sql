{# One row per candidate that reaches `min_count`, with its count from the cache or from a recount. #}
SELECT *
FROM (
    SELECT
        lookup.*,
        CASE WHEN needs_recount THEN {{ 'coalesce(recount.support_count, 0)' if recounts else 0 }} ELSE new_count END::BIGINT AS support_count
    FROM {{ lookups }} AS lookup
{% if recounts %}
    LEFT JOIN {{ recounts }} AS recount USING (id)
{% endif %}
) AS candidate
WHERE candidate.support_count >= {{ min_count }}
