// Describes a row's counts, and why its pattern is rare, in sentences.

import { findMinFrequentCount, findNumbers, findText, getNumbers, getTransactionCount, report } from "report/data.js";
import { formatNumber, formatPercent, formatQuantity } from "report/format.js";

// State codes of charts/lattice.py.
const FREQUENT = 0;
const MINIMAL_RARE = 2;
const noun = report.isSequential ? "sequence" : "transaction";
const groupSuffix = report.isGrouped ? " of its group" : "";

/** @param {number} row */
function describeSupport(row) {
  const [count, n] = [getNumbers("support_count")[row], getTransactionCount(row)];
  return `In ${formatNumber(count)} of ${formatQuantity(n, noun)}${groupSuffix} (${formatPercent(count / n)}).`;
}

/** @param {number} row */
function explainOutlier(row) {
  const [patternCount, score] = ["pattern_count", "score"].map((name) => getNumbers(name)[row]);
  if (!patternCount) return `This ${noun} contains no rare pattern.`;
  const verb = patternCount === 1 ? "weight is" : "weights sum to";
  return `This ${noun} contains ${formatQuantity(patternCount, "rare pattern")}, whose ${verb} its score of ${formatNumber(score)}.`;
}

/** @param {number} row */
function explainBasisRow(row) {
  const kind = findText("kind", row);
  if (kind === "main") return describeSupport(row);
  return kind === "zero"
    ? "No transaction excludes the negated items and contains the others, so this count can be derived from those of its subsets."
    : "No combination of these items and their negations reaches the minimum support.";
}

/** @param {number} row */
function explainGrowthRate(row) {
  const [count, support, otherCount, otherSupport, growthRate] = ["support_count", "support", "other_count", "other_support", "growth_rate"].map(
    (name) => getNumbers(name)[row],
  );
  const targetClass = report.targetClasses?.join(" or ") || findText("class", row);
  const conclusion = growthRate === Infinity ? "It occurs only in that class." : `That is a growth rate of ${formatNumber(growthRate || 0)}.`;
  const sentences = [
    `In ${formatQuantity(count, noun)} of the class “${targetClass}” (${formatPercent(support)}), ` +
      `and in ${formatNumber(otherCount)} of the others (${formatPercent(otherSupport)}). ${conclusion}`,
  ];
  if (report.model) sentences.push(`It adds ${formatNumber(getNumbers("weight")[row])} to the margin of a row that contains it.`);
  return sentences;
}

/** @param {number} row */
function explainRule(row) {
  const [antecedentCount, consequentCount, confidence, lift] = ["antecedent_count", "consequent_count", "confidence", "lift"].map(
    (name) => getNumbers(name)[row],
  );
  return (
    `Of the ${formatQuantity(antecedentCount, noun)} with the antecedent, ${formatPercent(confidence)} contain the consequent` +
    `${report.isSequential ? " after it" : ""}. Of all ${noun}s${groupSuffix}, ` +
    `${formatPercent(consequentCount / getTransactionCount(row))} contain it: a lift of ${formatNumber(lift)}.`
  );
}

/** @param {number} row */
function explainSurprise(row) {
  const [expectedCount, surprise] = ["expected_count", "surprise"].map((name) => findNumbers(name)?.[row] ?? NaN);
  if (Number.isNaN(expectedCount + surprise)) return [];
  const conclusion = surprise > 0 ? "It occurs less often" : "It occurs at least that often";
  return [
    `If any one item were independent of the others, a count of at least ${formatNumber(expectedCount)} would be expected. ` +
      `${conclusion}: a surprise of ${formatNumber(surprise)}.`,
  ];
}

/** Returns the proper, nonempty subsets of the pattern in `diagram`. @param {Diagram} diagram @param {NodeLayout} layout */
function listSubsets({ members, counts, states, pattern_mask: patternMask }, { masks }) {
  return masks.flatMap((mask, index) => {
    if (!mask || mask === patternMask || mask & ~patternMask) return [];
    const text = `{${members.filter((_, bit) => (mask >> bit) & 1).join(", ")}}`;
    return { text, count: counts[index], state: states[index] };
  });
}

/** A run with no threshold calls no pattern rare or frequent. @param {number} row @param {ReturnType<typeof listSubsets>} subsets */
function explainRarity(row, subsets) {
  const minFrequentCount = findMinFrequentCount(getTransactionCount(row));
  if (minFrequentCount === undefined) return [];
  const threshold = `this run's ${report.threshold?.bound}imum of ${formatNumber(minFrequentCount)}`;
  if (getNumbers("support_count")[row] >= minFrequentCount) return [`It is frequent: its count reaches ${threshold}.`];
  const rareSubset = subsets.find(({ state }) => state !== FREQUENT);
  if (rareSubset) {
    const { state, text, count } = rareSubset;
    const stateName = state === MINIMAL_RARE ? "minimal rare" : "rare";
    return [`It is rare: its count is below ${threshold}, because its subset ${text} is ${stateName}, with a count of ${formatNumber(count)}.`];
  }
  if (!subsets.length) {
    const isMinimal = ["minimal_rare", "find_minimal_rare_sequences"].includes(report.task);
    return [`It is ${isMinimal ? "minimal rare" : "rare"}: its count is below ${threshold}.`];
  }
  const { text, count } = subsets.reduce((a, b) => (b.count < a.count ? b : a));
  return [
    `It is minimal rare: its count is below ${threshold}, and each proper subset is frequent. ` +
      `The least frequent is ${text}, with a count of ${formatNumber(count)}.`,
  ];
}

/** @param {number} row @param {{diagram: Diagram, layout: NodeLayout}} [lattice] */
export function explainRow(row, lattice) {
  if (report.kind === "outliers") return [explainOutlier(row)];
  if (report.kind === "basis") return [explainBasisRow(row)];
  if (findNumbers("growth_rate")) return explainGrowthRate(row);
  const subsets = lattice ? listSubsets(lattice.diagram, lattice.layout) : [];
  return [describeSupport(row), ...(report.hasRules ? [explainRule(row)] : explainSurprise(row)), ...explainRarity(row, subsets)];
}
