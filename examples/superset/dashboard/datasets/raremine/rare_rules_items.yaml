table_name: rare_rules_items
schema: null
columns:
  - {column_name: id, type: BIGINT, groupby: true, filterable: true}
  - {column_name: side, type: VARCHAR, groupby: true, filterable: true}
  - {column_name: item, type: VARCHAR, groupby: true, filterable: true}
metrics:
  - {metric_name: count, expression: COUNT(*)}
database_uuid: 5f0c7a10-0000-4000-8000-000000000001
uuid: 5f0c7a10-0000-4000-8000-000000000012
version: 1.0.0
