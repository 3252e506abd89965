// An SVG plot with two axes. It handles no touch gesture, so a swipe on it scrolls the page.

import { createSvgElement } from "report/dom.js";

const MARGIN = { left: 66, right: 18, top: 8, bottom: 40 };
// The pixels between the extreme values and the edges of the plot, which annotations use.
const PADDING = { x: 10, y: 24 };
const TRANSFORMS = { linear: (/** @type {number} */ value) => value, log: Math.log, count: Math.log1p };

/** Returns the function from a value of `axis` to a pixel. @param {Axis} axis @param {number} start @param {number} end */
function createScale({ scale, min, max }, start, end) {
  const transform = TRANSFORMS[scale];
  const [origin, span] = [transform(min), transform(max) - transform(min)];
  return (/** @type {number} */ value) => start + (end - start) * (span ? (transform(value) - origin) / span : 0.5);
}

/** Returns the least of 1, 2 or 5 times a power of 10 that reaches `value`. @param {number} value */
export function roundUpStep(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((mantissa) => mantissa * power >= value) ?? 10);
}

/** Returns round values of `axis`, `gap` pixels apart or more. @param {Axis} axis @param {(value: number) => number} toPixel @param {number} gap */
function listTicks({ scale, min, max, format }, toPixel, gap) {
  if (min === max) return [min];
  let candidates;
  if (scale === "linear" || max < 8 * min) {
    const step = roundUpStep(((max - min) * gap) / Math.abs(toPixel(max) - toPixel(min)));
    candidates = Array.from({ length: 50 }, (_, index) => Number(((Math.ceil(min / step) + index) * step).toPrecision(12)));
  } else {
    const exponents = Array.from({ length: 30 }, (_, index) => index - (scale === "count" ? 0 : 15));
    candidates = [0, ...[1, 5, 2].flatMap((mantissa) => exponents.map((exponent) => Number(`${mantissa}e${exponent}`)))];
  }
  /** @type {number[]} */
  const ticks = [];
  for (const value of candidates) {
    if (value < min || value > max) continue;
    if (ticks.every((tick) => Math.abs(toPixel(tick) - toPixel(value)) >= 0.9 * gap && format(tick) !== format(value))) ticks.push(value);
  }
  return ticks.length ? ticks : [min];
}

export class Plot {
  /** @param {HTMLElement} container @param {Axis} xAxis @param {Axis} yAxis */
  constructor(container, xAxis, yAxis) {
    this.width = container.clientWidth;
    this.height = Math.min(this.width, 380);
    const [left, right, top, bottom] = [MARGIN.left, this.width - MARGIN.right, MARGIN.top, this.height - MARGIN.bottom];
    this.bounds = { left, right, top, bottom };
    this.toX = createScale(xAxis, left + PADDING.x, right - PADDING.x);
    this.toY = createScale(yAxis, bottom - PADDING.y, top + PADDING.y);
    this.svg = createSvgElement("svg", { width: this.width, height: this.height, role: "img", "aria-label": `${yAxis.title} against ${xAxis.title}` });
    container.append(this.svg);
    for (const tick of listTicks(xAxis, this.toX, 64)) {
      this.addLine(this.toX(tick), top, this.toX(tick), bottom, "grid-line");
      this.addText(xAxis.format(tick), { x: this.toX(tick), y: bottom + 15 });
    }
    for (const tick of listTicks(yAxis, this.toY, 32)) {
      this.addLine(left, this.toY(tick), right, this.toY(tick), "grid-line");
      this.addText(yAxis.format(tick), { x: left - 4, y: this.toY(tick) + 4, "text-anchor": "end" });
    }
    this.addText(xAxis.title, { x: (left + right) / 2, y: this.height - 6 });
    this.addText(yAxis.title, { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)` });
  }

  /** @param {number} x1 @param {number} y1 @param {number} x2 @param {number} y2 */
  addLine(x1, y1, x2, y2, className = "reference-line") {
    this.svg.append(createSvgElement("line", { x1, y1, x2, y2, class: className }));
  }

  /** @param {string} text @param {Record<string, string | number>} attributes */
  addText(text, attributes) {
    this.svg.append(createSvgElement("text", { "text-anchor": "middle", ...attributes }, [text]));
  }

  /** Labels a corner. @param {string} text @param {"left" | "right"} side @param {"top" | "bottom"} edge */
  addAnnotation(text, side, edge) {
    const y = this.bounds[edge] + (edge === "top" ? 12 : -4);
    this.addText(text, { x: this.bounds[side], y, class: "annotation", "text-anchor": side === "left" ? "start" : "end" });
  }
}
