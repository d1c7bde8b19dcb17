// Plotly in the site's look. It is large, so it loads only when a page draws something.

export const COLOURS = ["#2f7fd0", "#c9701a", "#2e9960", "#b8508f", "#7d6ad6", "#a08a12", "#1a9bab", "#d1524a", "#808893", "#7fb4e8", "#e8ab6b", "#7cc9a0"];
export const DASHES = ["solid", "dash", "dot", "dashdot", "longdash"];

export const dataIn = (chart) => JSON.parse(chart.querySelector("script").textContent);

// Plotly reads some HTML in its labels, and users' text must stay text.
export const plain = (text) => String(text).replace(/[&<>%]/g, (mark) => `&#${mark.charCodeAt(0)};`);

export const tallFor = (chart, rows) => (chart.style.height = `${7 + 1.5 * rows}rem`);

export async function draw(chart, traces, layout = {}, onClick = null) {
  if (!window.Plotly) await import(document.querySelector("[data-plotly]").dataset.plotly);
  const { color, fontFamily } = getComputedStyle(document.body);
  const axis = { gridcolor: "#8884", zeroline: false, automargin: true };
  const whole = {
    font: { color, family: fontFamily },
    colorway: COLOURS,
    paper_bgcolor: "#0000",
    plot_bgcolor: "#0000",
    margin: { t: 10, r: 10, b: 45, l: 45 },
    ...layout,
    legend: { orientation: "h", y: 1.02, yanchor: "bottom", traceorder: "normal", ...layout.legend },
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  };
  await window.Plotly.react(chart, traces, whole, { responsive: true, displayModeBar: false });
  chart.removeAllListeners("plotly_click");
  if (onClick) chart.on("plotly_click", ({ points }) => onClick(points[0]));
}
