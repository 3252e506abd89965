slice_name: Minimal rare itemsets
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [items, support_count]
  order_by_cols: ['["support_count", true]']
  row_limit: 10000
  include_search: true
dataset_uuid: 5f0c7a10-0000-4000-8000-000000000013
uuid: 5f0c7a10-0000-4000-8000-000000000024
version: 1.0.0
