// Finds the rows that pass the filters in the state.

import { allRows, getTextLabel, itemColumns, itemLabels, numberColumns, textColumns } from "report/data.js";
import { isFractionColumn } from "report/format.js";
import { normalizeText, parseNumber, parseSearch } from "report/parsing.js";
import { ITEM_KEYS, state } from "report/state.js";

// Each condition sets the byte of a row in a mask to 1 if the row passes.

/** @type {Map<(string | null)[], string[]>} */
const normalizedDictionaries = new Map();

/** @param {(string | null)[]} dictionary */
export const getNormalizedEntries = (dictionary) =>
  normalizedDictionaries.getOrInsertComputed(dictionary, () => dictionary.map((entry) => normalizeText(entry ?? "")));

/** @param {number} length @param {(code: number) => boolean} isMatch */
function flagCodes(length, isMatch) {
  const flags = new Uint8Array(length);
  for (let code = 0; code < length; code++) flags[code] = Number(isMatch(code));
  return flags;
}

/** @param {Uint8Array} mask @param {ItemColumn} column @param {Uint8Array} codeFlags */
function markItemRows(mask, { codes, offsets }, codeFlags) {
  for (let row = 0, offset = 0; row < mask.length; row++) {
    let flag = mask[row];
    for (const end = offsets[row + 1]; offset < end; offset++) flag |= codeFlags[codes[offset]];
    mask[row] = flag;
  }
}

/** @param {Uint8Array} mask @param {TextColumn} column @param {(code: number) => boolean} isMatch */
function markTextRows(mask, { codes, dictionary }, isMatch) {
  const codeFlags = flagCodes(dictionary.length, isMatch);
  for (let row = 0; row < mask.length; row++) mask[row] |= codeFlags[codes[row]];
}

/** @param {Uint8Array} mask @param {string} term */
function markSearchTerm(mask, term) {
  const labels = getNormalizedEntries(itemLabels);
  const codeFlags = flagCodes(labels.length, (code) => labels[code].includes(term));
  for (const column of itemColumns) markItemRows(mask, column, codeFlags);
  for (const column of textColumns) {
    const entries = getNormalizedEntries(column.dictionary);
    markTextRows(mask, column, (code) => entries[code].includes(term));
  }
}

/** @param {Uint8Array} mask @param {string} key @param {string} label */
function markExactItem(mask, key, label) {
  const codeFlags = flagCodes(itemLabels.length, (code) => itemLabels[code] === label);
  for (const column of itemColumns) {
    if (key === "item" || key === "without" || key === column.name) markItemRows(mask, column, codeFlags);
  }
  if (key === "without") for (let row = 0; row < mask.length; row++) mask[row] ^= 1;
}

/** @param {Uint8Array} mask @param {Float64Array} values @param {number} min @param {number} max */
function markRange(mask, values, min, max) {
  for (let row = 0; row < mask.length; row++) mask[row] = Number(values[row] >= min && values[row] <= max);
}

/**
 * Returns the value of a bound in the state. It is NaN if invalid, and then no row passes.
 * @param {"min" | "max"} bound
 * @param {string} name
 */
export function parseBound(bound, name) {
  const text = state.get(`${bound}.${name}`)?.trim();
  if (!text) return undefined;
  const value = parseNumber(text);
  return isFractionColumn(name) && value > 1 ? NaN : value;
}

/** @returns {Generator<(mask: Uint8Array) => void>} */
function* listConditions() {
  for (const term of new Set(parseSearch(state.get("q") ?? ""))) yield (mask) => markSearchTerm(mask, term);
  for (const [key, label] of state) {
    if (ITEM_KEYS.includes(key)) yield (mask) => markExactItem(mask, key, label);
  }
  for (const column of textColumns) {
    const label = state.get(`is.${column.name}`);
    if (label !== null) yield (mask) => markTextRows(mask, column, (code) => getTextLabel(column, code) === label);
  }
  for (const { name, values } of numberColumns) {
    const [min, max] = [parseBound("min", name), parseBound("max", name)];
    if (min !== undefined || max !== undefined) yield (mask) => markRange(mask, values, min ?? -Infinity, max ?? Infinity);
  }
}

/** Returns those of `rows` whose byte in `mask` is 1, in the same order. @param {Uint32Array} rows @param {Uint8Array} mask */
function retainRows(rows, mask) {
  const retained = new Uint32Array(rows.length);
  let count = 0;
  for (let index = 0; index < rows.length; index++) {
    retained[count] = rows[index];
    count += mask[rows[index]];
  }
  return retained.subarray(0, count);
}

/** Returns the rows that pass all filters, in the result's order. */
export function filterRows() {
  /** @type {Uint32Array} */
  let rows = allRows;
  for (const markRows of listConditions()) {
    const mask = new Uint8Array(allRows.length);
    markRows(mask);
    rows = retainRows(rows, mask);
  }
  return rows;
}
