{# `table` gets one row per row of a file, and `<table>_files` one row per ingested file. #}
CREATE TABLE {{ table }} AS SELECT *, 0::BIGINT AS raremine_file FROM ({{ rows_sql }}) LIMIT 0;
CREATE OR REPLACE TABLE {{ table.with_suffix('files') }} (id BIGINT, name VARCHAR, size BIGINT, modified_ns BIGINT, sha256 VARCHAR, rows BIGINT, taken_at TIMESTAMP)
