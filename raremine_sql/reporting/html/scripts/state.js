// The view's state, as the parameters in the URL's fragment:
//   q                                      the search text
//   item, antecedent, consequent, without  an exact item, each of which may repeat
//   min.<column>, max.<column>             the inclusive bounds of a number column
//   is.<column>                            the value of a text column
//   sort, order                            the sort column, and asc or desc
//   pattern                                the id of the selected row

export const ITEM_KEYS = ["item", "antecedent", "consequent", "without"];
const VIEW_KEYS = ["sort", "order", "pattern"];

export let state = new URLSearchParams();

export function loadState() {
  state = new URLSearchParams(location.hash.slice(1));
}

export function saveState() {
  history.replaceState(null, "", `#${state}`);
}

/** @param {string} key @param {string} value */
export function setParameter(key, value) {
  if (value) state.set(key, value);
  else state.delete(key);
}

export const listFilterKeys = () => [...state.keys()].filter((key) => !VIEW_KEYS.includes(key));
