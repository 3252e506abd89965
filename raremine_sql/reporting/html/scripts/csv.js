// Downloads rows as CSV, in the format of Result.export: lists are JSON arrays.

import { columns, getItemCodes, getPatterns, report } from "report/data.js";
import { createElement } from "report/dom.js";

const CHUNK_ROW_COUNT = 20_000;

/** @param {string} text */
const quoteField = (text) => (/[",\r\n]|^$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** An apostrophe stops a spreadsheet from evaluating text as a formula. @param {string} text */
function formatText(text) {
  const isFormula = /^'*[=+@\t\r-]./s.test(text) && Number.isNaN(Number(text));
  return quoteField(isFormula ? `'${text}` : text);
}

/** @param {number} value */
const formatDouble = (value) => (Number.isNaN(value) ? "" : String(value).replace("Infinity", "inf"));

/** Returns the name and the formatter of each field. @returns {[string, (row: number) => string][]} */
function listFields() {
  const literals = report.hasIntegerItems ? report.itemNames : report.itemNames.map((name) => JSON.stringify(name));
  /** @param {number[]} codes */
  const formatList = (codes) => `[${codes.map((code) => literals[code >> 1])}]`;
  return columns.flatMap((column) => {
    const { name } = column;
    if (column.type === "number") return [[name, (row) => formatDouble(column.values[row])]];
    if (column.type === "text") {
      const texts = column.dictionary.map((text) => (text === null ? "" : formatText(text)));
      return [[name, (row) => texts[column.codes[row]]]];
    }
    if (column.type === "patterns") return [[name, (row) => quoteField(`[${getPatterns(column, row).map(formatList)}]`)]];
    // The low bit of an item code is 1 if the item is negated.
    return (column.negatedName ? [name, column.negatedName] : [name]).map((fieldName, lowBit) => [
      fieldName,
      (row) => quoteField(formatList(getItemCodes(column, row).filter((code) => (code & 1) === lowBit))),
    ]);
  });
}

/** @param {Uint32Array} rows */
export async function downloadCsv(rows) {
  const fields = listFields();
  /** @type {BlobPart[]} */
  const chunks = [`${fields.map(([name]) => formatText(name))}\n`];
  for (let start = 0; start < rows.length; start += CHUNK_ROW_COUNT) {
    const lines = Array.from(rows.subarray(start, start + CHUNK_ROW_COUNT), (row) => `${fields.map(([, format]) => format(row))}\n`);
    chunks.push(new Blob([lines.join("")]));
    // Yield to the event loop, so that the page stays responsive.
    await new Promise((resolve) => setTimeout(resolve));
  }
  const url = URL.createObjectURL(new Blob(chunks, { type: "text/csv" }));
  createElement("a", { href: url, download: `${report.fileName}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
