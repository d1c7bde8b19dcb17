// Draw each .chart from the curves in its JSON. Plotly is large, so it loads only when there is one.

const COLOURS = ["#2f7fd0", "#c9701a", "#2e9960"];
const DASHES = ["solid", "dash", "dot"];

async function drawCharts() {
  const charts = document.querySelectorAll(".chart");
  if (!charts.length) return;
  await import(document.querySelector("[data-plotly]").dataset.plotly);
  const { color, fontFamily } = getComputedStyle(document.body);
  const axis = { gridcolor: "#8884", zeroline: false, automargin: true };
  for (const chart of charts) {
    const curves = Object.entries(JSON.parse(chart.querySelector("script").textContent));
    const traces = curves.map(([name, points], index) => ({
      name,
      x: points.map(([size]) => size),
      y: points.map(([, rate]) => rate),
      line: { color: COLOURS[index], dash: DASHES[index] },
      hovertemplate: "%{y:.1%} with %{x:,} words",
    }));
    const layout = {
      font: { color, family: fontFamily },
      paper_bgcolor: "#0000",
      plot_bgcolor: "#0000",
      margin: { t: 10, r: 10, b: 45, l: 45 },
      legend: { orientation: "h", y: 1.15 },
      xaxis: { ...axis, type: "log", dtick: 1, title: { text: "Words in the vocabulary" } },
      yaxis: { ...axis, tickformat: ".0%", rangemode: "tozero" },
    };
    window.Plotly.newPlot(chart, traces, layout, { responsive: true, displayModeBar: false });
  }
}

document.addEventListener("redrawn", drawCharts);
drawCharts();
