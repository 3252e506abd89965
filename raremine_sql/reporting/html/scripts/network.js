// The item network, as an arc diagram: a list of items, whose labels wrap, with an arc for each pair.

import { countItemRows, itemColumns, itemLabels } from "report/data.js";
import { createElement, createSvgElement } from "report/dom.js";
import { formatNumber, formatQuantity, renderItem } from "report/format.js";

// The items of a row are the bits of a 32-bit integer.
const MAX_NODE_COUNT = 20;
const MAX_EDGE_COUNT = 60;

/** Returns each pair of indexes in `nodeCodes` that some of `rows` contain. @param {Uint32Array} rows @param {number[]} nodeCodes */
function countPairs(rows, nodeCodes) {
  const bits = new Int32Array(itemLabels.length);
  nodeCodes.forEach((code, index) => (bits[code] = 1 << index));
  const counts = new Uint32Array(MAX_NODE_COUNT ** 2);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    let mask = 0;
    for (const { codes, offsets } of itemColumns) {
      for (let offset = offsets[row]; offset < offsets[row + 1]; offset++) mask |= bits[codes[offset]];
    }
    for (; mask; mask &= mask - 1) {
      const start = (31 - Math.clz32(mask & -mask)) * MAX_NODE_COUNT;
      for (let rest = mask & (mask - 1); rest; rest &= rest - 1) counts[start + 31 - Math.clz32(rest & -rest)]++;
    }
  }
  const pairs = Array.from(counts, (count, index) => ({ count, first: Math.floor(index / MAX_NODE_COUNT), second: index % MAX_NODE_COUNT }));
  return pairs.filter(({ count }) => count).sort((a, b) => b.count - a.count);
}

/** @param {number} shownCount @param {number} totalCount @param {string} noun */
const describeLimit = (shownCount, totalCount, noun) =>
  shownCount < totalCount ? `the top ${shownCount} of ${formatQuantity(totalCount, noun)}` : formatQuantity(totalCount, noun);

/** @param {ChartContext} context */
export function drawNetwork({ container, rows, addItemFilter }) {
  const rowCounts = countItemRows(rows);
  const codes = [...rowCounts.keys()].filter((code) => rowCounts[code]).sort((a, b) => rowCounts[b] - rowCounts[a]);
  const nodeCodes = codes.slice(0, MAX_NODE_COUNT);
  const pairs = countPairs(rows, nodeCodes);
  const edges = pairs.slice(0, MAX_EDGE_COUNT);
  const buttons = nodeCodes.map((code) =>
    createElement("button", { type: "button", onclick: () => addItemFilter(itemLabels[code]) }, [
      renderItem(code),
      createElement("span", { className: "muted" }, [` ${formatNumber(rowCounts[code])}`]),
    ]),
  );
  const [list, arcs] = [createElement("div", {}, buttons), createElement("div")];
  const summary = `Showing ${describeLimit(nodeCodes.length, codes.length, "item")}, and ${describeLimit(edges.length, pairs.length, "pair")} among them.`;
  container.append(createElement("div", { className: "network" }, [list, arcs]), createElement("p", { className: "muted" }, [summary]));
  const [width, height] = [arcs.clientWidth, list.offsetHeight];
  const centers = buttons.map((button) => button.offsetTop - list.offsetTop + button.offsetHeight / 2);
  const paths = edges.toReversed().map(({ count, first, second }) => {
    const [radius, fraction] = [(centers[second] - centers[first]) / 2, count / edges[0].count];
    const d = `M6 ${centers[first]}A${radius * Math.min((2 * (width - 10)) / height, 1.6)} ${radius} 0 0 1 6 ${centers[second]}`;
    const title = `${itemLabels[nodeCodes[first]]} and ${itemLabels[nodeCodes[second]]}: ${formatQuantity(count, "row")}`;
    return createSvgElement("path", { d, "stroke-width": 0.7 + 3.3 * fraction, opacity: 0.15 + 0.5 * fraction }, [createSvgElement("title", {}, [title])]);
  });
  const nodes = centers.map((center) => createSvgElement("circle", { cx: 6, cy: center, r: 5 }));
  arcs.append(createSvgElement("svg", { width, height, role: "img", "aria-label": "The pairs of items that rows contain" }, [...paths, ...nodes]));
}
