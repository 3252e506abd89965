// Chooses the charts of the result's kind, and redraws them for the filtered rows.

import { drawHistograms, drawScores, drawWeights, MAX_WEIGHT_COUNT } from "report/bars.js";
import { drawCurves } from "report/curves.js";
import { findNumbers, report } from "report/data.js";
import { createElement, getElement } from "report/dom.js";
import { drawNetwork } from "report/network.js";
import { drawEmergingPatterns, drawRules, drawSurprise } from "report/scatter.js";

// The charts wait this long for another keystroke.
const DEBOUNCE_MILLISECONDS = 120;

/** @param {string} measure */
const describePoints = (measure) => `A point is the row with the highest ${measure} among those near it. Click one to select it.`;

/** @returns {Chart} */
function getOverviewChart() {
  const id = "overview";
  if (report.hasRules) {
    return { id, title: "Support and confidence", caption: `A strong rule has a confidence of 80% or more. ${describePoints("lift")}`, draw: drawRules };
  }
  switch (report.kind) {
    case "emerging": {
      const caption = `The top left separates the target class best. ${describePoints("growth rate")}`;
      return { id, title: "Support by class", caption, draw: drawEmergingPatterns };
    }
    case "model": {
      const caption = `Up to ${MAX_WEIGHT_COUNT} patterns. A positive weight, in orange, raises the score of the class, and a negative one lowers it.`;
      return { id, title: "Largest weights", caption, draw: drawWeights };
    }
    case "outliers":
      return { id, title: "Scores", caption: "The number of transactions by score. The bars have a logarithmic scale.", draw: drawScores };
    default:
      return { id, title: "Lengths and counts", caption: "The number of rows by length and by support count.", draw: drawHistograms };
  }
}

/** @returns {Generator<Chart>} */
function* listCharts() {
  if (report.kind === "itemsets" && findNumbers("expected_count") && findNumbers("surprise")) {
    const caption = `Itemsets below the dashed line occur less often than chance predicts. ${describePoints("surprise")}`;
    yield { id: "surprise", title: "Observed against expected", caption, draw: drawSurprise };
  }
  yield getOverviewChart();
  const metrics = report.model?.metrics;
  if (metrics) {
    const caption = "The whole model on its training rows, whatever the filter. The dashed lines are a random score.";
    yield { id: "curves", title: "ROC and precision-recall", caption, draw: ({ container }) => drawCurves(container, metrics) };
  }
  const caption = "Each item has its number of rows. An arc is thicker the more rows contain both of its items. Click an item to filter by it.";
  yield { id: "network", title: "Item network", caption, draw: drawNetwork };
}

const charts = [...listCharts()];
let timer = 0;

for (const { id, title, caption } of charts) {
  const children = [createElement("h2", {}, [title]), createElement("p", { className: "muted" }, [caption]), createElement("div", { id })];
  getElement("charts").append(createElement("section", {}, children));
}

/**
 * Draws one chart per task, so that input stays responsive. `data-ready` on the body marks the end.
 * @param {Omit<ChartContext, "container">} context
 */
export function scheduleCharts(context) {
  /** @param {number} index */
  function drawChart(index) {
    const container = getElement(charts[index].id);
    // A container that collapsed while it is redrawn would move the page's scroll position.
    container.style.minHeight = `${container.offsetHeight}px`;
    container.replaceChildren();
    if (context.rows.length) charts[index].draw({ ...context, container });
    container.style.minHeight = "";
    if (index + 1 < charts.length) timer = setTimeout(drawChart, 0, index + 1);
    else document.body.dataset.ready = "true";
  }

  clearTimeout(timer);
  delete document.body.dataset.ready;
  getElement("charts").hidden = !context.rows.length;
  timer = setTimeout(drawChart, DEBOUNCE_MILLISECONDS, 0);
}
