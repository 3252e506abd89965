table_name: rare_sets_flat
schema: null
columns:
  - {column_name: id, type: BIGINT, groupby: true, filterable: true}
  - {column_name: items, type: VARCHAR, groupby: true, filterable: true}
  - {column_name: support_count, type: BIGINT, groupby: true, filterable: true}
  - {column_name: support, type: DOUBLE, groupby: true, filterable: true}
metrics:
  - {metric_name: count, expression: COUNT(*)}
database_uuid: 5f0c7a10-0000-4000-8000-000000000001
uuid: 5f0c7a10-0000-4000-8000-000000000013
version: 1.0.0
