// Formats numbers, items and cells.

import { getPatterns, getTextLabel, itemColumns, itemLabels, report } from "report/data.js";
import { createElement } from "report/dom.js";

const integerFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const shortFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @param {number} value */
export function formatNumber(value) {
  if (Number.isNaN(value)) return "";
  if (Number.isInteger(value) || Math.abs(value) >= 1000) return integerFormat.format(value);
  return Math.abs(value) < 1e-4 ? value.toExponential(2) : shortFormat.format(value);
}

/** @param {number} fraction */
export const formatPercent = (fraction) => (Number.isNaN(fraction) ? "" : `${shortFormat.format(100 * fraction)}%`);

/** @param {number} count @param {string} noun */
export const formatQuantity = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} name */
export const isFractionColumn = (name) => /support$|^confidence/.test(name);

/** @param {string} name @param {number} value */
export function formatMeasure(name, value) {
  if (name === "id" || name === "row") return String(value);
  return isFractionColumn(name) ? formatPercent(value) : formatNumber(value);
}

/** A text column is the user's, and keeps its name. @param {Column} column */
export const formatColumnName = ({ name, type }) => (type === "text" ? name : name.replaceAll("_", " "));

/** @param {number} code */
export function renderItem(code) {
  const children = code & 1 ? [createElement("em", {}, ["not"]), ` ${report.itemNames[code >> 1]}`] : [itemLabels[code]];
  return createElement("span", { className: "item" }, children);
}

/** @param {number[]} codes */
function renderItems(codes) {
  const separator = report.isSequential ? " → " : " ";
  return codes.flatMap((code, index) => (index ? [separator, renderItem(code)] : [renderItem(code)]));
}

/** @param {Column} column @param {number} row @returns {(Node | string)[]} */
export function renderCell(column, row, maxPatternCount = Infinity) {
  if (column.type === "number") return [formatMeasure(column.name, column.values[row])].filter(Boolean);
  if (column.type === "text") return [getTextLabel(column, column.codes[row])];
  const patterns = getPatterns(column, row);
  if (column.type === "items") return patterns[0].length || column.name !== "items" ? renderItems(patterns[0]) : ["∅"];
  const elements = patterns.slice(0, maxPatternCount).map((codes) => createElement("span", { className: "pattern" }, renderItems(codes)));
  const omittedCount = patterns.length - elements.length;
  return omittedCount ? [...elements, ` and ${formatNumber(omittedCount)} more`] : elements;
}

/** Renders the itemset, the sequence or the rule of a row. @param {number} row */
export function renderPattern(row) {
  const [first, second] = itemColumns;
  return report.hasRules ? [...renderCell(first, row), " ⇒ ", ...renderCell(second, row)] : renderCell(first, row);
}

/** As renderPattern, as plain text. @param {number} row */
export function formatPattern(row) {
  const separator = report.isSequential ? " → " : ", ";
  return itemColumns.map((column) => getPatterns(column, row).flat().map((code) => itemLabels[code]).join(separator)).join(" ⇒ ");
}
