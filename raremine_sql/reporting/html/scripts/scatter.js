// The scatter plots of rules, itemsets and emerging patterns. A point is the best row of its grid cell.

import { findExtent, findMinFrequentCount, getNumbers, report } from "report/data.js";
import { applyStyle, createElement, createSvgElement } from "report/dom.js";
import { formatMeasure, formatNumber, formatPattern, formatPercent } from "report/format.js";
import { Plot } from "report/plot.js";

const [CELL_SIZE, MAX_CLICK_DISTANCE] = [8, 24];
const [LOW_COLOR, HIGH_COLOR] = ["#f2c14e", "#3b0f70"];
// The default min_confidence.
const STRONG_CONFIDENCE = 0.8;

/**
 * Returns the row with the highest `scores` value in each grid cell, the highest last.
 * @param {Plot} plot
 * @param {Uint32Array} rows
 * @param {Float64Array[]} columns
 */
function selectBestRows(plot, rows, [xValues, yValues, scores]) {
  const cellsPerLine = Math.ceil(plot.width / CELL_SIZE);
  const bestRows = new Int32Array(cellsPerLine * Math.ceil(plot.height / CELL_SIZE)).fill(-1);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    const cell = Math.floor(plot.toY(yValues[row]) / CELL_SIZE) * cellsPerLine + Math.floor(plot.toX(xValues[row]) / CELL_SIZE);
    if (cell >= 0 && (bestRows[cell] < 0 || scores[row] > scores[bestRows[cell]])) bestRows[cell] = row;
  }
  return Uint32Array.from(bestRows.filter((row) => row >= 0)).sort((a, b) => scores[a] - scores[b] || b - a);
}

/** @param {ChartContext} context @param {Plot} plot @param {string[]} names The columns of x, y and the color. */
function drawPoints({ container, rows, selectRow }, plot, names) {
  const columns = names.map(getNumbers);
  const [xValues, yValues, scores] = columns;
  const bestRows = selectBestRows(plot, rows, columns);
  const { min, max } = findExtent(scores, bestRows);
  // Surprise is a logarithm already.
  const transform = names[2] === "surprise" ? Number : Math.log;
  const points = Array.from(bestRows, (row) => ({ row, x: plot.toX(xValues[row]), y: plot.toY(yValues[row]) }));
  for (const { row, x, y } of points) {
    const fraction = max > min ? (transform(scores[row]) - transform(min)) / (transform(max) - transform(min)) : 1;
    const fill = `color-mix(in oklch, ${HIGH_COLOR} ${Math.round(100 * Math.min(fraction, 1))}%, ${LOW_COLOR})`;
    const point = createSvgElement("circle", { cx: x, cy: y, r: points.length > 300 ? 3.5 : 5, fill, class: "point" });
    point.onpointerenter = () => {
      const measures = names.map((name, index) => `${name.replaceAll("_", " ")} ${formatMeasure(name, columns[index][row])}`);
      point.replaceChildren(createSvgElement("title", {}, [`${formatPattern(row)}\n${measures.join(", ")}`]));
    };
    plot.svg.append(point);
  }
  // A tap need not hit a point exactly.
  plot.svg.onclick = (event) => {
    const { left, top } = plot.svg.getBoundingClientRect();
    const distances = points.map(({ x, y }) => Math.hypot(left + x - event.clientX, top + y - event.clientY));
    const minDistance = Math.min(...distances);
    if (minDistance <= MAX_CLICK_DISTANCE) selectRow(points[distances.lastIndexOf(minDistance)].row);
  };
  const [lowest, highest] = [bestRows[0], bestRows[bestRows.length - 1]].map((row) => formatNumber(scores[row]));
  const colorScale = applyStyle(createElement("span", { className: "color-scale" }), `background: linear-gradient(to right in oklch, ${LOW_COLOR}, ${HIGH_COLOR})`);
  const range = lowest === highest ? [` ${highest}`] : [` ${lowest}`, colorScale, highest];
  container.append(createElement("div", { className: "key" }, [names[2].replaceAll("_", " "), ...range]));
}

/** A rule is rare or frequent only by the run's threshold, as in the explanation. @param {ChartContext} context */
export function drawRules(context) {
  const supports = findExtent(getNumbers("support"), context.rows);
  const minConfidence = Math.min(findExtent(getNumbers("confidence"), context.rows).min, STRONG_CONFIDENCE - 0.1);
  const plot = new Plot(
    context.container,
    { title: "support", scale: "log", ...supports, format: formatPercent },
    { title: "confidence", scale: "linear", min: minConfidence, max: 1, format: formatPercent },
  );
  const { left, right, top, bottom } = plot.bounds;
  plot.addLine(left, plot.toY(STRONG_CONFIDENCE), right, plot.toY(STRONG_CONFIDENCE));
  const boundary = report.isGrouped ? NaN : (findMinFrequentCount(report.transactionCount) ?? NaN) / report.transactionCount;
  const [hasRare, hasFrequent] = [supports.min < boundary, supports.max >= boundary];
  if (hasRare && hasFrequent) plot.addLine(plot.toX(boundary), top, plot.toX(boundary), bottom);
  for (const [strength, edge] of /** @type {const} */ ([["strong", "top"], ["weak", "bottom"]])) {
    if (hasRare) plot.addAnnotation(`rare and ${strength}`, "left", edge);
    if (hasFrequent) plot.addAnnotation(`frequent and ${strength}`, "right", edge);
    if (!hasRare && !hasFrequent) plot.addAnnotation(strength, "left", edge);
  }
  drawPoints(context, plot, ["support", "confidence", "lift"]);
}

/** @param {ChartContext} context */
export function drawSurprise(context) {
  const [expected, observed] = ["expected_count", "support_count"].map((name) => getNumbers(name));
  // A single item has no expected count.
  const rows = context.rows.filter((row) => expected[row] >= 0);
  if (!rows.length) {
    context.container.append("No itemset here has two items or more.");
    return;
  }
  const [xExtent, yExtent] = [expected, observed].map((values) => findExtent(values, rows));
  const min = Math.floor(Math.min(xExtent.min, yExtent.min));
  const max = Math.max(xExtent.max, yExtent.max, min + 1);
  /** @type {Omit<Axis, "title">} */
  const axis = { scale: "count", min, max, format: formatNumber };
  const plot = new Plot(context.container, { title: "expected count", ...axis }, { title: "observed count", ...axis });
  plot.addLine(plot.toX(min), plot.toY(min), plot.toX(max), plot.toY(max));
  plot.addAnnotation("more than expected", "left", "top");
  plot.addAnnotation("fewer than expected", "right", "bottom");
  drawPoints({ ...context, rows }, plot, ["expected_count", "support_count", "surprise"]);
}

/** @param {ChartContext} context */
export function drawEmergingPatterns(context) {
  /** @param {string} title @param {string} name @returns {Axis} */
  const createAxis = (title, name) => ({ title, scale: "linear", min: 0, max: findExtent(getNumbers(name), context.rows).max || 0.01, format: formatPercent });
  const plot = new Plot(context.container, createAxis("support in the other classes", "other_support"), createAxis("support in the target class", "support"));
  drawPoints(context, plot, ["other_support", "support", "growth_rate"]);
}
