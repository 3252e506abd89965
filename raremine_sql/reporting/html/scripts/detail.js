// The panel that explains the selected row.

import { columns, report, rowIds } from "report/data.js";
import { createElement, getElement } from "report/dom.js";
import { explainRow } from "report/explanation.js";
import { formatColumnName, formatNumber, renderCell, renderPattern } from "report/format.js";
import { drawLattice, findLattice } from "report/lattice.js";

/** @param {string} id @param {{term: string, title?: string, children: (Node | string)[]}[]} entries */
function drawDescriptionList(id, entries) {
  const elements = entries.flatMap(({ term, title = "", children }) => [createElement("dt", { title }, [term]), createElement("dd", {}, children)]);
  getElement(id, "dl").replaceChildren(...elements);
}

/** With no `row`, the panel is hidden. @param {number} [row] */
export function drawDetail(row) {
  const panel = getElement("detail", "aside");
  panel.hidden = row === undefined;
  if (row === undefined) return;
  const id = rowIds[row];
  const lattice = findLattice(id);
  const sentences = explainRow(row, lattice);
  if (report.lattice && !lattice) {
    sentences.push(`This page has no diagram of this pattern. For up to 16 items, result.plot("lattice", id=${id}) draws one.`);
  }
  const title = report.kind === "outliers" ? [`Rank ${formatNumber(id)} by score`] : renderPattern(row);
  getElement("detail-title", "h2").replaceChildren(...title);
  getElement("explanation").replaceChildren(...sentences.map((sentence) => createElement("p", {}, [sentence])));
  const measures = columns
    .filter(({ name, type }) => type !== "items" || name === "negated")
    .map((column) => ({ term: formatColumnName(column), title: column.description, children: renderCell(column, row) }));
  drawDescriptionList("measures", measures.filter(({ children }) => children.length));
  const legend = lattice?.diagram.members.map((member, index) => ({ term: lattice.diagram.letters[index], children: [member] })) ?? [];
  drawDescriptionList("legend", legend.filter(({ term, children }) => term !== children[0]));
  getElement("lattice").replaceChildren();
  if (lattice) drawLattice(getElement("lattice"), lattice.diagram, lattice.layout);
  panel.scrollTop = 0;
}
