// The filter controls. Each writes its parameter to the state, and calls `onChange`.

import { allRows, countItemRows, findExtent, getTextLabel, itemLabels, numberColumns, report, textColumns } from "report/data.js";
import { createElement, getElement } from "report/dom.js";
import { getNormalizedEntries, parseBound } from "report/filter.js";
import { formatColumnName, formatMeasure, formatQuantity, isFractionColumn } from "report/format.js";
import { normalizeText } from "report/parsing.js";
import { ITEM_KEYS, listFilterKeys, setParameter, state } from "report/state.js";

const MAX_COMPLETION_COUNT = 50;
// A text column with more values gets a text field instead of a list.
const MAX_OPTION_COUNT = 500;
const SIDE_NAMES = report.hasRules
  ? { item: "on either side", antecedent: "in the antecedent", consequent: "in the consequent", without: "on neither side" }
  : { item: "is listed", without: "is not listed" };

const itemInput = getElement("exact-item", "input");
/** Each copies the state to one control. @type {(() => void)[]} */
const synchronizers = [];
/** @type {Uint32Array | undefined} */
let itemRowCounts;
let onChange = () => {};

/** @param {HTMLInputElement} input @param {string} key */
function bindInput(input, key) {
  input.oninput = () => {
    setParameter(key, input.value);
    onChange();
  };
  synchronizers.push(() => {
    const value = state.get(key) ?? "";
    if (input.value !== value) input.value = value;
  });
  return input;
}

/** Returns the items that contain `text`: those that start with it first, then by their number of rows. @param {string} text */
function listCompletions(text) {
  const rowCounts = (itemRowCounts ??= countItemRows(allRows));
  const term = normalizeText(text.trim());
  const completions = getNormalizedEntries(itemLabels).flatMap((entry, code) =>
    rowCounts[code] && entry.includes(term)
      ? { label: itemLabels[code], rowCount: rowCounts[code], isEqual: entry === term, isPrefix: entry.startsWith(term) }
      : [],
  );
  return completions.sort((a, b) => +b.isEqual - +a.isEqual || +b.isPrefix - +a.isPrefix || b.rowCount - a.rowCount);
}

function drawCompletions() {
  const completions = listCompletions(itemInput.value).slice(0, MAX_COMPLETION_COUNT);
  const options = completions.map(({ label, rowCount }) => new Option(formatQuantity(rowCount, "row"), label));
  getElement("item-completions", "datalist").replaceChildren(...options);
}

/** @param {string} label */
export function addItemFilter(label) {
  if (!ITEM_KEYS.some((key) => state.has(key, label))) state.append("item", label);
  onChange();
}

function submitItem() {
  const text = itemInput.value;
  if (!text) return;
  const completions = listCompletions(text);
  const match = completions.find(({ label }) => label === text) ?? completions.find(({ isEqual }) => isEqual || completions.length === 1);
  if (!match) {
    itemInput.setCustomValidity(completions.length ? `Several items contain “${text}”. Choose one.` : `No row has the item “${text}”.`);
    itemInput.reportValidity();
    return;
  }
  itemInput.value = "";
  addItemFilter(match.label);
}

/** @param {string} initialKey @param {string} label */
function createItemFilter(initialKey, label) {
  let key = initialKey;
  const options = Object.entries(SIDE_NAMES).map(([value, text]) => new Option(text, value, false, value === key));
  const select = createElement("select", { ariaLabel: `Condition on ${label}` }, options);
  const button = createElement("button", { type: "button", ariaLabel: `Remove ${label}` }, ["×"]);
  const element = createElement("span", { className: "item-filter" }, [createElement("span", { className: "item" }, [label]), select, button]);
  select.onchange = () => {
    state.delete(key, label);
    state.append((key = select.value), label);
    onChange();
  };
  button.onclick = () => {
    state.delete(key, label);
    onChange();
    itemInput.focus();
  };
  return element;
}

/** Redraws the item filters unless they show the state already, so that a focused one keeps the focus. */
function synchronizeItemFilters() {
  const container = getElement("item-filters");
  const filters = [...state].filter(([key]) => ITEM_KEYS.includes(key));
  const isCurrent = [...container.children].every((element) =>
    state.has(element.querySelector("select")?.value ?? "", element.firstChild?.textContent ?? ""),
  );
  if (!isCurrent || container.children.length !== filters.length) {
    container.replaceChildren(...filters.map(([key, label]) => createItemFilter(key, label)));
  }
}

/** @param {TextColumn} column */
function createValueFilter(column) {
  const key = `is.${column.name}`;
  if (column.dictionary.length > MAX_OPTION_COUNT) {
    return createElement("label", {}, [`${column.name} `, bindInput(createElement("input", { placeholder: "exact value" }), key)]);
  }
  const labels = column.dictionary.map((_, code) => getTextLabel(column, code));
  const select = createElement("select", { ariaLabel: column.name }, [new Option("any"), ...labels.map((label) => new Option(label, label))]);
  select.onchange = () => {
    if (select.selectedIndex) state.set(key, select.value);
    else state.delete(key);
    onChange();
  };
  synchronizers.push(() => {
    select.selectedIndex = labels.findIndex((label) => label === state.get(key)) + 1;
  });
  return createElement("label", {}, [`${column.name} `, select]);
}

/** @param {NumberColumn} column */
function createRangeFilter(column) {
  const { name, values } = column;
  const title = formatColumnName(column);
  const message = createElement("small");
  const bounds = /** @type {const} */ (["min", "max"]);
  const inputs = bounds.map((bound) => bindInput(createElement("input", { ariaLabel: `${bound} ${title}` }), `${bound}.${name}`));
  getElement("ranges", "details").addEventListener("toggle", () => {
    const extent = findExtent(values, allRows);
    if (extent.min <= extent.max) bounds.forEach((bound, index) => (inputs[index].placeholder = formatMeasure(name, extent[bound])));
  }, { once: true });
  synchronizers.push(() => {
    const invalidFlags = bounds.map((bound) => Number.isNaN(parseBound(bound, name)));
    inputs.forEach((input, index) => (input.ariaInvalid = String(invalidFlags[index])));
    const example = isFractionColumn(name) ? "up to 100%, such as 80% or 0.8" : "such as 2.5 or 1,200";
    message.textContent = invalidFlags.includes(true) ? `Enter a number ${example}.` : "";
  });
  return createElement("div", { className: "range" }, [createElement("span", { className: "muted" }, [title]), inputs[0], "to", inputs[1], message]);
}

export function synchronizeControls() {
  for (const synchronize of synchronizers) synchronize();
  synchronizeItemFilters();
  const keys = listFilterKeys();
  getElement("clear", "button").hidden = !keys.length;
  if (keys.some((key) => /^(min|max)\./.test(key))) getElement("ranges", "details").open = true;
}

/** @param {() => void} changeHandler */
export function createControls(changeHandler) {
  onChange = changeHandler;
  bindInput(getElement("search", "input"), "q");
  itemInput.onfocus = drawCompletions;
  itemInput.oninput = (event) => {
    itemInput.setCustomValidity("");
    // A choice from the completions is no InputEvent in Chromium, and a replacement elsewhere.
    if (!(event instanceof InputEvent) || event.inputType === "insertReplacementText") submitItem();
    drawCompletions();
  };
  itemInput.onkeydown = (event) => {
    if (event.key === "Enter") submitItem();
  };
  getElement("value-filters").append(...textColumns.map(createValueFilter));
  getElement("range-filters").append(...numberColumns.filter(({ name, isVisible }) => name !== "id" || isVisible).map(createRangeFilter));
  getElement("clear", "button").onclick = () => {
    for (const key of listFilterKeys()) state.delete(key);
    onChange();
    getElement("search", "input").focus({ preventScroll: true });
  };
}
