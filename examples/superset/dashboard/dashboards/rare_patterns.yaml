dashboard_title: Rare patterns in claims
slug: rare-patterns
published: true
position:
  DASHBOARD_VERSION_KEY: v2
  ROOT_ID: {id: ROOT_ID, type: ROOT, children: [GRID_ID]}
  GRID_ID: {id: GRID_ID, type: GRID, children: [ROW-1, ROW-2], parents: [ROOT_ID]}
  ROW-1:
    id: ROW-1
    type: ROW
    children: [CHART-21, CHART-22]
    parents: [ROOT_ID, GRID_ID]
    meta: {background: BACKGROUND_TRANSPARENT}
  ROW-2:
    id: ROW-2
    type: ROW
    children: [CHART-24, CHART-23]
    parents: [ROOT_ID, GRID_ID]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-21:
    id: CHART-21
    type: CHART
    children: []
    parents: [ROOT_ID, GRID_ID, ROW-1]
    meta: {chartId: 21, uuid: 5f0c7a10-0000-4000-8000-000000000021, width: 7, height: 46}
  CHART-22:
    id: CHART-22
    type: CHART
    children: []
    parents: [ROOT_ID, GRID_ID, ROW-1]
    meta: {chartId: 22, uuid: 5f0c7a10-0000-4000-8000-000000000022, width: 5, height: 46}
  CHART-24:
    id: CHART-24
    type: CHART
    children: []
    parents: [ROOT_ID, GRID_ID, ROW-2]
    meta: {chartId: 24, uuid: 5f0c7a10-0000-4000-8000-000000000024, width: 7, height: 46}
  CHART-23:
    id: CHART-23
    type: CHART
    children: []
    parents: [ROOT_ID, GRID_ID, ROW-2]
    meta: {chartId: 23, uuid: 5f0c7a10-0000-4000-8000-000000000023, width: 5, height: 46}
metadata: {}
uuid: 5f0c7a10-0000-4000-8000-000000000031
version: 1.0.0
