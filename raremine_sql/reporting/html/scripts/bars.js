// Bar charts. Their labels are HTML, which wraps, so no label is ever truncated.

import { findExtent, findNumbers, findText, getNumbers, itemColumns } from "report/data.js";
import { applyStyle, createElement } from "report/dom.js";
import { formatNumber, renderPattern } from "report/format.js";
import { roundUpStep } from "report/plot.js";

export const MAX_WEIGHT_COUNT = 15;
const SCORE_BIN_COUNT = 20;

/** @param {{label: (Node | string)[], value: number, onclick?: () => void}[]} bars */
function createBars(bars, transform = (/** @type {number} */ value) => value) {
  const maxLength = Math.max(...bars.map(({ value }) => transform(Math.abs(value))));
  const elements = bars.map(({ label, value, onclick }) => {
    const fill = createElement("span", { className: onclick && value > 0 ? "bar-fill positive" : "bar-fill" });
    applyStyle(fill, `width: ${(100 * transform(Math.abs(value))) / maxLength || 0}%`);
    const children = [createElement("span", {}, label), fill, createElement("span", { className: "number" }, [formatNumber(value)])];
    return onclick ? createElement("button", { className: "bar", type: "button", onclick }, children) : createElement("div", { className: "bar" }, children);
  });
  return createElement("div", { className: "bars" }, elements);
}

/**
 * Returns a bar per nonempty bin, labelled with the least and the greatest value in it.
 * @param {Uint32Array} rows
 * @param {(row: number) => number} getValue
 * @param {(value: number) => number} getBinIndex
 */
function countBins(rows, getValue, getBinIndex) {
  /** @type {{min: number, max: number, count: number}[]} */
  const bins = [];
  for (let index = 0; index < rows.length; index++) {
    const value = getValue(rows[index]);
    if (Number.isNaN(value)) continue;
    const bin = (bins[getBinIndex(value)] ??= { min: value, max: value, count: 0 });
    bin.min = Math.min(bin.min, value);
    bin.max = Math.max(bin.max, value);
    bin.count++;
  }
  return bins.flatMap(({ min, max, count }) => ({ label: [[...new Set([min, max].map(formatNumber))].join(" to ")], value: count }));
}

/** The bin edges are 1, 2, 5, 10, 20 and so on. @param {number} count */
function getCountBinIndex(count) {
  let index = 0;
  for (let power = 1; power <= count; power *= 10) index += 1 + Number(2 * power <= count) + Number(5 * power <= count);
  return index;
}

/** @param {ChartContext} context */
export function drawHistograms({ container, rows }) {
  const [lengths, counts, { offsets }] = [findNumbers("length"), getNumbers("support_count"), itemColumns[0]];
  const histograms = {
    "By length": countBins(rows, (row) => lengths?.[row] ?? offsets[row + 1] - offsets[row], Number),
    "By support count": countBins(rows, (row) => counts[row], getCountBinIndex),
  };
  const panels = Object.entries(histograms).map(([title, bars]) => createElement("div", {}, [createElement("h3", {}, [title]), createBars(bars)]));
  container.append(createElement("div", { className: "panels" }, panels));
}

/** @param {ChartContext} context */
export function drawScores({ container, rows }) {
  const scores = getNumbers("score");
  const { min, max } = findExtent(scores, rows);
  // Labels have three digits, so narrower bins could get equal labels.
  const binWidth = roundUpStep(Math.max((max - min) / SCORE_BIN_COUNT, max / 50) || 1);
  const bars = countBins(rows, (row) => scores[row], (score) => Math.floor(score / binWidth) - Math.floor(min / binWidth));
  container.append(createBars(bars.reverse(), Math.log1p));
}

/** @param {ChartContext} context */
export function drawWeights({ container, rows, selectRow }) {
  const weights = getNumbers("weight");
  const topRows = rows.toSorted((a, b) => Math.abs(weights[b]) - Math.abs(weights[a]) || a - b).subarray(0, MAX_WEIGHT_COUNT);
  const bars = Array.from(topRows, (row) => {
    const className = findText("class", row);
    return { label: [className === undefined ? "" : `${className}: `, ...renderPattern(row)], value: weights[row], onclick: () => selectRow(row) };
  });
  container.append(createBars(bars));
}
