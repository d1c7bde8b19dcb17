// A language model's out-of-vocabulary curves.

import { DASHES, dataIn, draw } from "./plots.js";

function drawCharts() {
  for (const chart of document.querySelectorAll(".chart")) {
    const traces = Object.entries(dataIn(chart)).map(([name, points], index) => ({
      name,
      x: points.map(([size]) => size),
      y: points.map(([, rate]) => rate),
      line: { dash: DASHES[index] },
      hovertemplate: "%{y:.1%} with %{x:,} words",
    }));
    draw(chart, traces, {
      xaxis: { type: "log", dtick: 1, title: { text: "Words in the vocabulary" } },
      yaxis: { tickformat: ".0%", rangemode: "tozero" },
    });
  }
}

document.addEventListener("redrawn", drawCharts);
drawCharts();
