// The report's data by column. A row is its index in the result's order.

import { decodeColumn } from "report/decoding.js";
import { computeMeasure } from "report/measures.js";

/** @type {ReportData} */
export const report = JSON.parse(document.getElementById("report-data")?.textContent ?? "");
export const columns = await Promise.all(report.columns.map(decodeColumn));
export const numberColumns = columns.filter((column) => column.type === "number");
export const textColumns = columns.filter((column) => column.type === "text");
export const itemColumns = columns.filter((column) => "offsets" in column);

/** @param {string} name */
export const findNumbers = (name) => numberColumns.find((column) => column.name === name)?.values;

/** @param {string} name */
export function getNumbers(name) {
  const values = findNumbers(name);
  if (!values) throw new Error(`The report has no number column ${name}.`);
  return values;
}

/** @param {TextColumn} column @param {number} code */
export const getTextLabel = (column, code) => column.dictionary[code] ?? "(null)";

/** @param {string} name @param {number} row */
export function findText(name, row) {
  const column = textColumns.find((candidate) => candidate.name === name);
  return column && getTextLabel(column, column.codes[row]);
}

const groupSizes = findNumbers("n");
/** @param {number} row */
export const getTransactionCount = (row) => (groupSizes ? groupSizes[row] : report.transactionCount);

for (const column of numberColumns) {
  if (column.values.length < report.rowCount) column.values = computeMeasure(column.name, getNumbers, getTransactionCount);
}

export const allRows = new Uint32Array(report.rowCount);
for (let row = 0; row < allRows.length; row++) allRows[row] = row;

/** The id of each row. A basis has none, and uses the row numbers. */
export const rowIds = findNumbers("id") ?? Float64Array.from(allRows, (row) => row + 1);

const hasNegation = itemColumns.some((column) => column.negatedName);
const negatedLabels = new Set(hasNegation ? report.itemNames.map((name) => `not ${name}`) : []);
/** The label of each item code. An item whose name equals a negated item's label is quoted. */
export const itemLabels = report.itemNames.flatMap((name) => [negatedLabels.has(name) ? `"${name}"` : name, `not ${name}`]);

/** @param {ItemColumn} column @param {number} row */
export const getItemCodes = ({ codes, offsets }, row) => Array.from(codes.subarray(offsets[row], offsets[row + 1]));

/** Returns the item codes of each pattern of a row. @param {ItemColumn} column @param {number} row */
export function getPatterns(column, row) {
  const codes = getItemCodes(column, row);
  if (!column.patterns) return [codes];
  const { offsets, lengths } = column.patterns;
  let end = 0;
  return Array.from(lengths.subarray(offsets[row], offsets[row + 1]), (length) => codes.slice(end, (end += length)));
}

/** Returns how many of `rows` contain each item code. @param {Uint32Array} rows */
export function countItemRows(rows) {
  const counts = new Uint32Array(itemLabels.length);
  const lastRows = new Int32Array(itemLabels.length).fill(-1);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    for (const { codes, offsets } of itemColumns) {
      for (let offset = offsets[row]; offset < offsets[row + 1]; offset++) {
        const code = codes[offset];
        if (lastRows[code] !== row) counts[code]++;
        lastRows[code] = row;
      }
    }
  }
  return counts;
}

/** Returns the least and the greatest finite value in `rows`. @param {Float64Array} values @param {Uint32Array} rows */
export function findExtent(values, rows) {
  let min = Infinity;
  let max = -Infinity;
  for (let index = 0; index < rows.length; index++) {
    const value = values[rows[index]];
    if (value < min && value > -Infinity) min = value;
    if (value > max && value < Infinity) max = value;
  }
  return { min, max };
}

/**
 * Returns the least count that is frequent among `n` transactions, as Threshold.to_count does.
 * @param {number} n
 */
export function findMinFrequentCount(n) {
  if (!report.threshold) return undefined;
  const { value, is_relative: isRelative } = report.threshold;
  if (!isRelative) return Math.ceil(value);
  let count = Math.max(Math.floor(value * n) - 1, 1);
  while (count / n < value) count++;
  return count;
}
