slice_name: Support and confidence, sized by lift
viz_type: bubble_v2
params:
  viz_type: bubble_v2
  entity: antecedent
  series: consequent
  x: {expressionType: SQL, sqlExpression: max(support), label: support}
  y: {expressionType: SQL, sqlExpression: max(confidence), label: confidence}
  size: {expressionType: SQL, sqlExpression: max(lift), label: lift}
  max_bubble_size: "10"
  row_limit: 10000
  show_legend: false
  xAxisFormat: .1%
  y_axis_format: .0%
  x_axis_label: support
  y_axis_label: confidence
  x_axis_title_margin: 30
  y_axis_title_margin: 45
dataset_uuid: 5f0c7a10-0000-4000-8000-000000000011
uuid: 5f0c7a10-0000-4000-8000-000000000022
version: 1.0.0
