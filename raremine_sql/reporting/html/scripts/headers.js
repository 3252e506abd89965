// The sort controls: the table's headers, and a list that also has the hidden columns.

import { columns } from "report/data.js";
import { createElement, getElement } from "report/dom.js";
import { formatColumnName } from "report/format.js";
import { setParameter, state } from "report/state.js";

export const visibleColumns = columns.filter((column) => column.isVisible);
const sortSelect = getElement("sort", "select");
const headerRow = getElement("patterns", "table").rows[0];

export function getSort() {
  const column = columns.find(({ name }) => name === state.get("sort"));
  return column && { column, isDescending: state.get("order") !== "asc" };
}

export function synchronizeHeaders() {
  const sort = getSort();
  const direction = sort?.isDescending ? "descending" : "ascending";
  visibleColumns.forEach((column, index) => (headerRow.cells[index].ariaSort = column === sort?.column ? direction : null));
  sortSelect.value = sort ? `${sort.isDescending ? "desc" : "asc"} ${sort.column.name}` : "";
}

/** @param {() => void} onChange */
export function createHeaders(onChange) {
  /** @param {string} name @param {string} order */
  function setSort(name, order) {
    setParameter("sort", name);
    setParameter("order", order);
    onChange();
  }

  sortSelect.append(new Option("Sort: the result's order", ""));
  for (const column of columns) {
    const [title, isNumber] = [formatColumnName(column), column.type === "number"];
    sortSelect.append(
      new Option(`${title}, ${isNumber ? "highest first" : "descending"}`, `desc ${column.name}`),
      new Option(`${title}, ${isNumber ? "lowest first" : "ascending"}`, `asc ${column.name}`),
    );
  }
  sortSelect.onchange = () => {
    const [order, ...words] = sortSelect.value.split(" ");
    setSort(words.join(" "), order);
  };
  for (const column of visibleColumns) {
    const onclick = () => {
      const sort = getSort();
      const isHighestBest = column.type === "number" && !/p_value$|^id$/.test(column.name);
      const isDescending = sort?.column === column ? !sort.isDescending : isHighestBest;
      setSort(column.name, isDescending ? "desc" : "asc");
    };
    const button = createElement("button", { type: "button" }, [formatColumnName(column)]);
    headerRow.append(createElement("th", { title: column.description, className: column.type, scope: "col", onclick }, [button]));
  }
}
