// The measures that the file omits, as they follow from other columns.

// A rule A ⇒ B, with the operations of sql/macros/measures.sql, so that the doubles are equal.
/** @type {Record<string, (count: number, a: number, b: number, n: number) => number>} */
const RULE_MEASURES = {
  support: (count, _a, _b, n) => count / n,
  confidence: (count, a) => count / a,
  lift: (count, a, b, n) => (count * n) / (a * b),
  leverage: (count, a, b, n) => (count * n - a * b) / (n * n),
  conviction: (count, a, b, n) => (count === a ? Infinity : (a * (n - b)) / ((a - count) * n)),
};

/**
 * @param {string} name
 * @param {(name: string) => Float64Array} getNumbers
 * @param {(row: number) => number} getTransactionCount
 */
export function computeMeasure(name, getNumbers, getTransactionCount) {
  if (name === "surprise") {
    const counts = getNumbers("support_count");
    return getNumbers("expected_count").map((expectedCount, row) => Math.log2((expectedCount + 1) / (counts[row] + 1)));
  }
  const [counts, a, b] = ["support_count", "antecedent_count", "consequent_count"].map(getNumbers);
  const values = new Float64Array(counts.length);
  const compute = RULE_MEASURES[name];
  for (let row = 0; row < values.length; row++) values[row] = compute(counts[row], a[row], b[row], getTransactionCount(row));
  return values;
}
