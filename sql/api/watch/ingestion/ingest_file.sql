{# Records a file, and inserts its `rows` if it has new ones, in place of a previous version's. #}
{% set files = table.with_suffix('files') %}
{% if rows %}
{% if has_previous_version %}
DELETE FROM {{ table }} WHERE raremine_file = {{ file_id }};
DELETE FROM {{ files }} WHERE id = {{ file_id }};
{% endif %}
INSERT INTO {{ table }} BY NAME SELECT *, {{ file_id }} AS raremine_file FROM {{ rows }} ORDER BY rowid ASC;
INSERT INTO {{ files }} (id, rows, taken_at) VALUES ({{ file_id }}, {{ rows.row_count }}, make_timestamp(epoch_us(now())));
{% endif %}
UPDATE {{ files }}
SET
    name = {{ file_name | literal }},
    size = {{ file.size }},
    modified_ns = {{ file.modified_ns }},
    sha256 = {{ sha256 | literal }},
    content_size = {{ content.size }},
    content_sha256 = {{ content.sha256 | literal }},
    prefix_digests = [{{ content.prefix_digests | map('literal') | join(', ') }}]
WHERE id = {{ file_id }}
