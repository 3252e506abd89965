// Connects the state to the controls, the table, the selected row and the charts.

import { scheduleCharts } from "report/charts.js";
import { addItemFilter, createControls, synchronizeControls } from "report/controls.js";
import { downloadCsv } from "report/csv.js";
import { allRows, report, rowIds } from "report/data.js";
import { drawDetail } from "report/detail.js";
import { getElement } from "report/dom.js";
import { filterRows } from "report/filter.js";
import { formatNumber, formatQuantity } from "report/format.js";
import { createHeaders, getSort, synchronizeHeaders } from "report/headers.js";
import { sortRows } from "report/sort.js";
import { loadState, saveState, state } from "report/state.js";
import { Table } from "report/table.js";

// The width at which page.css puts the panel below the table.
const singleColumnLayout = matchMedia("(width <= 1000px)");
const downloadButton = getElement("download", "button");
/** @type {Uint32Array} */
let filteredRows = allRows;
/** @type {number | undefined} */
let selectedRow;
let drawnWidth = document.body.clientWidth;

const table = new Table((row, isActivated) => {
  state.set("pattern", String(rowIds[row]));
  drawDetail((selectedRow = row));
  saveState();
  if (isActivated && singleColumnLayout.matches) getElement("detail", "aside").scrollIntoView();
});

function drawCharts() {
  scheduleCharts({
    rows: filteredRows,
    selectRow: (row) => table.selectIndex(table.rows.indexOf(row), true),
    addItemFilter: (label) => {
      addItemFilter(label);
      getElement("results", "section").scrollIntoView();
    },
  });
}

/** Selects the state's pattern if it passes the filters, or else the first row. */
function drawRows() {
  const sort = getSort();
  const rows = sort ? sortRows(filteredRows, sort.column, sort.isDescending) : filteredRows;
  const patternId = state.get("pattern");
  const selectedIndex = patternId ? Math.max(rows.indexOf(rowIds.indexOf(Number(patternId))), 0) : 0;
  synchronizeHeaders();
  table.showRows(rows, selectedIndex);
  drawDetail((selectedRow = rows.at(selectedIndex)));
  getElement("match-count", "span").textContent = `${formatNumber(rows.length)} of ${formatQuantity(report.rowCount, "row")}`;
  getElement("no-match", "p").hidden = rows.length > 0;
  downloadButton.disabled = !rows.length;
}

function applyFilters() {
  filteredRows = filterRows();
  synchronizeControls();
  drawRows();
  drawCharts();
}

/** Returns a handler that redraws from the first row, and stores the state in the URL. @param {() => void} draw */
const createChangeHandler = (draw) => () => {
  state.delete("pattern");
  draw();
  saveState();
};

function restoreState() {
  loadState();
  applyFilters();
}

createControls(createChangeHandler(applyFilters));
createHeaders(createChangeHandler(drawRows));
getElement("back", "button").onclick = () => table.focusSelectedRow();
downloadButton.onclick = async () => {
  downloadButton.disabled = true;
  await downloadCsv(table.rows);
  downloadButton.disabled = !table.rows.length;
};
window.onhashchange = restoreState;
// A phone also fires this event when it hides its toolbar, which changes only the height.
window.onresize = () => {
  if (drawnWidth === document.body.clientWidth) return;
  drawnWidth = document.body.clientWidth;
  drawDetail(selectedRow);
  drawCharts();
};
restoreState();
