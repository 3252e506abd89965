// Draws the Hasse diagram of a pattern, with the layout of charts/lattice.py.

import { report } from "report/data.js";
import { createElement, createSvgElement } from "report/dom.js";
import { formatNumber } from "report/format.js";

const [LEVEL_HEIGHT, MARGIN, CHARACTER_WIDTH] = [64, 30, 8];
/** The path of each state's symbol, so that color is not the only cue. @type {Record<number, string>} */
const SYMBOLS = {
  0: "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0 -12 0",
  1: "M-5 -5h10v10h-10z",
  2: "M0 -7l7 7l-7 7l-7 -7z",
  4: "M-6 -4l2 -2l10 10l-2 2zM4 -6l2 2l-10 10l-2 -2z",
};

/** @param {number} id */
export function findLattice(id) {
  const diagram = report.lattice?.diagrams[id];
  const layout = diagram && report.lattice?.nodeLayouts[`${diagram.letters} ${diagram.base_count}`];
  return diagram && layout && { diagram, layout };
}

/** @param {number} state */
const createSymbol = (state) => createSvgElement("path", { d: SYMBOLS[state], class: `state-${state}`, fill: "currentcolor" });

function createKey() {
  const entries = Object.entries(report.lattice?.stateNames ?? {}).map(([state, name]) => {
    const symbol = createSvgElement("svg", { width: 16, height: 14, viewBox: "-8 -7 16 14" }, [createSymbol(Number(state))]);
    return createElement("span", { className: "key-entry" }, [symbol, name]);
  });
  return createElement("div", { className: "key" }, entries);
}

/** A level whose labels do not fit scrolls horizontally. @param {HTMLElement} container @param {Diagram} diagram @param {NodeLayout} layout */
export function drawLattice(container, diagram, { masks, labels, x, y, edge_x: edgeX, edge_y: edgeY }) {
  const counts = diagram.counts.map(formatNumber);
  const levels = [...Map.groupBy(masks.keys(), (index) => y[index]).values()];
  const levelWidths = levels.map((nodes) => nodes.length * CHARACTER_WIDTH * Math.max(...nodes.map((node) => Math.max(labels[node].length, counts[node].length) + 0.5)));
  const width = Math.max(container.clientWidth, ...levelWidths);
  const innerHeight = LEVEL_HEIGHT * (levels.length - 1);
  /** @param {number} unitX @param {number} unitY */
  const formatPoint = (unitX, unitY) => `${unitX * width} ${MARGIN + (1 - unitY) * innerHeight}`;
  // An edge is two points and a null.
  const path = edgeX.map((unitX, index) => (unitX === null ? "" : `${index % 3 ? "L" : "M"}${formatPoint(unitX, edgeY[index] ?? 0)}`));
  const nodes = masks.map((mask, index) =>
    createSvgElement("g", { class: "node", transform: `translate(${formatPoint(x[index], y[index])})` }, [
      ...(mask === diagram.pattern_mask ? [createSvgElement("circle", { r: 26, fill: "var(--selected)" })] : []),
      createSymbol(diagram.states[index]),
      createSvgElement("text", { y: -10 }, [labels[index]]),
      createSvgElement("text", { y: 19 }, [counts[index]]),
    ]),
  );
  const edges = createSvgElement("path", { d: path.join(""), stroke: "#d5dbe1" });
  const attributes = { width, height: innerHeight + 2 * MARGIN, role: "img", "aria-label": "The subsets and supersets, with their counts" };
  container.append(createKey(), createElement("div", { className: "lattice-nodes" }, [createSvgElement("svg", attributes, [edges, ...nodes])]));
}
