// The ROC and precision-recall curves of a model.

import { createElement, createSvgElement } from "report/dom.js";
import { formatPercent } from "report/format.js";
import { Plot } from "report/plot.js";

/** @param {string} title @returns {Axis} */
const createAxis = (title) => ({ title, scale: "linear", min: 0, max: 1, format: formatPercent });

/** @param {HTMLElement} container @param {ModelMetrics} metrics */
export function drawCurves(container, { baseRate, falseAlarmRates, recalls, precisions }) {
  const panels = ["ROC", "Precision and recall"].map((title) => createElement("div", {}, [createElement("h3", {}, [title])]));
  container.append(createElement("div", { className: "panels" }, panels));
  const roc = new Plot(panels[0], createAxis("false-alarm rate"), createAxis("recall"));
  roc.addLine(roc.toX(0), roc.toY(0), roc.toX(1), roc.toY(1));
  const segments = recalls.map((recall, index) => `L${roc.toX(falseAlarmRates[index])} ${roc.toY(recall)}`);
  roc.svg.append(createSvgElement("path", { class: "curve", d: `M${roc.toX(0)} ${roc.toY(0)}${segments.join("")}` }));
  const plot = new Plot(panels[1], createAxis("recall"), createAxis("precision"));
  plot.addLine(plot.toX(0), plot.toY(baseRate), plot.toX(1), plot.toY(baseRate));
  const steps = recalls.map((recall, index) => `V${plot.toY(precisions[index])}H${plot.toX(recall)}`);
  plot.svg.append(createSvgElement("path", { class: "curve", d: `M${plot.toX(0)} ${plot.toY(precisions[0])}${steps.join("")}` }));
}
