slice_name: Items in most rules
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: item
  metrics: [count]
  groupby: []
  orientation: horizontal
  x_axis_sort: count
  x_axis_sort_asc: true
  row_limit: 10
  show_legend: false
  show_value: true
dataset_uuid: 5f0c7a10-0000-4000-8000-000000000012
uuid: 5f0c7a10-0000-4000-8000-000000000023
version: 1.0.0
