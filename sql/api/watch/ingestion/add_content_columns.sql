{# The columns that identify a file's decompressed content. See Content in api/watch/content.py. #}
{% for column in ('content_size BIGINT', 'content_sha256 VARCHAR', 'prefix_digests VARCHAR[]') %}
ALTER TABLE {{ table.with_suffix('files') }} ADD COLUMN IF NOT EXISTS {{ column }};
{% endfor %}
