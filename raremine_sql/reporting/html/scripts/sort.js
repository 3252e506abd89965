// Sorts rows in linear time, by radix sort. A comparison sort of a million rows takes a second.

import { itemLabels } from "report/data.js";

const DIGIT_COUNT = 2 ** 16;

/**
 * Returns `rows` in the ascending order of `keys[row]`. The sort is stable.
 * @param {Uint32Array} rows
 * @param {NumberArray} keys
 * @param {number} keyCount
 */
function sortByKey(rows, keys, keyCount) {
  const starts = new Uint32Array(keyCount + 1);
  const rowKeys = new Uint32Array(rows.length);
  for (let index = 0; index < rows.length; index++) starts[(rowKeys[index] = keys[rows[index]]) + 1]++;
  if (starts[rowKeys[0] + 1] === rows.length) return rows;
  for (let key = 0; key < keyCount; key++) starts[key + 1] += starts[key];
  const sorted = new Uint32Array(rows.length);
  for (let index = 0; index < rows.length; index++) sorted[starts[rowKeys[index]]++] = rows[index];
  return sorted;
}

/**
 * Sorts by the four 16-bit digits of each double, inverted so that they order as the doubles do. NaN is last.
 * @param {Uint32Array} rows
 * @param {Float64Array} values
 * @param {boolean} isDescending
 */
function sortNumbers(rows, values, isDescending) {
  const digits = new Uint16Array(values.buffer);
  const keys = new Uint16Array(values.length);
  let sorted = rows;
  for (let digitIndex = 0; digitIndex < 4; digitIndex++) {
    const signBit = digitIndex === 3 ? 0x8000 : 0;
    const direction = isDescending ? 0xffff : 0;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      const value = values[row];
      // -0 equals 0, so its sign bit is ignored.
      const digit = value === 0 ? 0 : digits[4 * row + digitIndex];
      keys[row] = Number.isNaN(value) ? 0xffff : digit ^ (value < 0 ? 0xffff : signBit) ^ direction;
    }
    sorted = sortByKey(sorted, keys, DIGIT_COUNT);
  }
  return sorted;
}

/** @param {Uint32Array} rows @param {TextColumn} column @param {boolean} isDescending */
function sortText(rows, { codes, dictionary }, isDescending) {
  const lastCode = dictionary.length - (dictionary.at(-1) === null ? 2 : 1);
  const keys = isDescending ? codes.map((code) => (code > lastCode ? code : lastCode - code)) : codes;
  return sortByKey(rows, keys, dictionary.length);
}

/**
 * Sorts lists lexicographically, from their last position. Each pass reads only the lists that have its position.
 * @param {Uint32Array} rows
 * @param {ItemColumn} column
 */
function sortLists(rows, { codes, offsets }) {
  const keys = new Uint32Array(offsets.length);
  let maxLength = 0;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    maxLength = Math.max(maxLength, (keys[row] = offsets[row + 1] - offsets[row]));
  }
  const sorted = sortByKey(rows, keys, maxLength + 1).slice();
  let start = sorted.length;
  for (let position = maxLength - 1; position >= 0; position--) {
    while (start && offsets[sorted[start - 1] + 1] - offsets[sorted[start - 1]] > position) start--;
    for (let index = start; index < sorted.length; index++) keys[sorted[index]] = codes[offsets[sorted[index]] + position];
    sorted.set(sortByKey(sorted.subarray(start), keys, itemLabels.length), start);
  }
  return sorted;
}

/** @param {Uint32Array} rows @param {Column} column @param {boolean} isDescending */
export function sortRows(rows, column, isDescending) {
  if (column.type === "number") return sortNumbers(rows, column.values, isDescending);
  if (column.type === "text") return sortText(rows, column, isDescending);
  const sorted = sortLists(rows, column);
  return isDescending ? sorted.reverse() : sorted;
}
