{# Materializes `query` in Spark's dialect. `limit` stops one that would exceed the pattern limit. #}
CREATE TABLE {{ name }} USING parquet AS
SELECT *, monotonically_increasing_id() AS rowid
FROM (
{{ query }}
)
{% if limit is not none %}
LIMIT {{ [limit, 2**31 - 1] | min }}
{% endif %}
