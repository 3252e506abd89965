// Creates elements. User data is inserted only as text nodes.

/** @typedef {Node | string} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Child[]} [children]
 */
export function createElement(tag, properties = {}, children = []) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  for (const child of children) element.append(child);
  return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} [children] */
export function createSvgElement(tag, attributes, children = []) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} [Tag="div"]
 * @param {string} id
 * @param {Tag} [tag]
 */
export function getElement(id, tag) {
  const element = document.querySelector(`${tag ?? ""}#${id}`);
  if (!element) throw new Error(`The page has no element #${id}.`);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @param {HTMLElement} element @param {string} style */
export function applyStyle(element, style) {
  element.style.cssText = style;
  return element;
}
