// The table, which draws only the page that has the selected row. That row is its one tab stop.

import { createElement, getElement } from "report/dom.js";
import { formatColumnName, formatNumber, renderCell } from "report/format.js";
import { visibleColumns } from "report/headers.js";

const MAX_PATTERNS_PER_CELL = 3;
// The width at which page.css draws rows as cards, with no scroll container.
const cardLayout = matchMedia("(width <= 700px)");
const table = getElement("patterns", "table");
const container = getElement("table-container");
const pageInput = getElement("page-number", "input");
const [previousButton, nextButton] = ["previous-page", "next-page"].map((id) => getElement(id, "button"));

export class Table {
  /** @type {Uint32Array} */
  rows = new Uint32Array();
  #selectedIndex = 0;
  #pageStart = -1;
  #onSelect;

  /** @param {(row: number, isActivated: boolean) => void} onSelect `isActivated` is false for a mere move. */
  constructor(onSelect) {
    this.#onSelect = onSelect;
    table.tBodies[0].onkeydown = (event) => this.#handleKey(event);
    previousButton.onclick = () => this.#openPage(this.#pageStart / this.#pageSize - 1);
    nextButton.onclick = () => this.#openPage(this.#pageStart / this.#pageSize + 1);
    pageInput.onchange = () => this.#openPage(Math.floor(pageInput.valueAsNumber || 1) - 1);
    cardLayout.onchange = () => this.showRows(this.rows, this.#selectedIndex);
  }

  get #pageSize() {
    return cardLayout.matches ? 10 : 50;
  }

  get #pageCount() {
    return Math.ceil(this.rows.length / this.#pageSize);
  }

  /** @returns {HTMLTableRowElement | undefined} */
  get #selectedElement() {
    return table.tBodies[0].rows[this.#selectedIndex - this.#pageStart];
  }

  /** @param {Uint32Array} rows @param {number} selectedIndex */
  showRows(rows, selectedIndex) {
    this.rows = rows;
    this.#pageStart = -1;
    this.#highlightRow(selectedIndex);
  }

  /** @param {number} index */
  selectIndex(index, isActivated = false) {
    this.#highlightRow(Math.max(Math.min(index, this.rows.length - 1), 0));
    this.#onSelect(this.rows[this.#selectedIndex], isActivated);
  }

  focusSelectedRow() {
    this.#selectedElement?.focus({ preventScroll: true });
    this.#selectedElement?.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} pageIndex */
  #openPage(pageIndex) {
    this.#pageStart = -1;
    this.selectIndex(Math.min(pageIndex, this.#pageCount - 1) * this.#pageSize);
    this.#selectedElement?.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} index */
  #highlightRow(index) {
    this.#selectedIndex = index;
    const pageStart = index - (index % this.#pageSize);
    const isNewPage = pageStart !== this.#pageStart;
    if (isNewPage) this.#drawPage(pageStart);
    const selected = this.#selectedElement;
    for (const element of table.tBodies[0].rows) {
      element.ariaSelected = String(element === selected);
      element.tabIndex = element === selected ? 0 : -1;
    }
    // The padding keeps a row that scrolls into view from sliding under the sticky header.
    const headerHeight = table.rows[0].offsetHeight + 1;
    container.style.scrollPaddingTop = `${headerHeight}px`;
    if (!selected) return;
    // On a new page, the selected row is at the top. Otherwise the table scrolls as little as it can.
    const minScrollTop = isNewPage ? Infinity : selected.offsetTop + selected.offsetHeight - container.clientHeight;
    container.scrollTop = Math.min(Math.max(container.scrollTop, minScrollTop), selected.offsetTop - headerHeight);
  }

  /** @param {number} pageStart */
  #drawPage(pageStart) {
    this.#pageStart = pageStart;
    const pageRows = this.rows.subarray(pageStart, pageStart + this.#pageSize);
    table.tBodies[0].replaceChildren(...Array.from(pageRows, (row, index) => this.#createRow(row, pageStart + index)));
    table.ariaRowCount = String(this.rows.length + 1);
    getElement("pages", "nav").hidden = this.#pageCount < 2;
    getElement("page-count", "span").textContent = formatNumber(this.#pageCount);
    pageInput.max = String(this.#pageCount);
    pageInput.valueAsNumber = pageStart / this.#pageSize + 1;
    previousButton.disabled = !pageStart;
    nextButton.disabled = pageStart + this.#pageSize >= this.rows.length;
  }

  /** @param {number} row @param {number} index */
  #createRow(row, index) {
    const cells = visibleColumns.map((column) => {
      const cell = createElement("td", { className: column.type }, renderCell(column, row, MAX_PATTERNS_PER_CELL));
      cell.dataset.label = formatColumnName(column);
      return cell;
    });
    return createElement("tr", { ariaRowIndex: String(index + 2), onclick: () => this.selectIndex(index, true) }, cells);
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    if (!(event.target instanceof HTMLTableRowElement) || event.altKey || event.metaKey) return;
    const pageSize = this.#pageSize;
    /** @type {Record<string, number | undefined>} */
    const steps = { " ": 0, Enter: 0, ArrowDown: 1, ArrowUp: -1, PageDown: pageSize, PageUp: -pageSize, Home: -Infinity, End: Infinity };
    const step = steps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    this.selectIndex(this.#pageStart + event.target.sectionRowIndex + step, step === 0);
    if (step) this.focusSelectedRow();
  }
}
