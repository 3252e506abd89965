{# One row per ingested file, longest first. Older rows describe only the bytes on disk, which are
   the content unless the file was compressed. #}
SELECT
    id,
    name,
    size,
    modified_ns,
    sha256,
    rows,
    coalesce(content_size, CASE WHEN NOT regexp_matches(name, '(?i)\.(gz|bz2|xz|zst)$') THEN size END) AS known_size,
    coalesce(content_sha256, sha256),
    prefix_digests
FROM {{ table.with_suffix('files') }}
ORDER BY known_size DESC NULLS LAST, id DESC
