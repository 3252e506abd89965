{# One row per transaction, with the weight of its class and a digest that includes that weight. #}
{% if weights %}
SELECT tid, hash(digest, weight // copies) AS digest, copies, weight // copies AS weight FROM {{ digests }} JOIN {{ weights }} USING (tid)
{% else %}
SELECT tid, digest, copies, 1::BIGINT AS weight FROM {{ digests }} WHERE tid IS NOT NULL
{% endif %}
