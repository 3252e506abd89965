slice_name: Rare rules
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [antecedent, consequent, support_count, confidence, lift]
  order_by_cols: ['["lift", false]']
  row_limit: 10000
  include_search: true
  show_cell_bars: true
  column_config: {confidence: {d3NumberFormat: .0%, d3SmallNumberFormat: .0%}, lift: {d3NumberFormat: .1f}}
dataset_uuid: 5f0c7a10-0000-4000-8000-000000000011
uuid: 5f0c7a10-0000-4000-8000-000000000021
version: 1.0.0
