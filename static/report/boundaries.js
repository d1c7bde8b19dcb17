// The charts of story boundaries.

import { COLOURS, draw, plain, tallFor } from "../plots.js";

const UNIFY = "+unify";
const isUnified = (row) => !row.is_outside && row.method.endsWith(UNIFY);
const groupOf = (row) => (row.is_outside ? "outside systems" : `${row.text} text${isUnified(row) ? ", nouns unified" : ""}`);

export function boundaries(chart, { segmentation: found }, open) {
  const at = Number(document.querySelector("#tolerance").value);
  const chooser = document.querySelector("#measure");
  const valueOf = (row, measure) => (Array.isArray(row[measure]) ? row[measure][at] : row[measure]);
  const tolerance = `${found.tolerances[at]} ${found.unit === "s" ? "s" : "words"}`;
  document.querySelector("output[for=tolerance]").value = tolerance;
  document.querySelector("#tolerance").ariaValueText = tolerance;
  for (const cell of document.querySelectorAll("#boundary-scores [data-measure]")) {
    cell.textContent = valueOf(found.rows[cell.parentElement.sectionRowIndex], cell.dataset.measure).toFixed(2);
  }
  const behind = (row) => ({ segmenter: `${row.method}|${row.text}`, tolerance: found.tolerances[at] });
  for (const link of document.querySelectorAll("#boundary-scores a")) {
    link.search = new URLSearchParams(behind(found.rows[link.closest("tr").sectionRowIndex]));
  }

  const groups = [...Map.groupBy(found.rows, groupOf)];
  const traces = groups.map(([name, rows]) => ({
    type: "bar",
    name,
    marker: { color: COLOURS[rows[0].is_outside ? 2 : Number(rows[0].text === "reference")], pattern: { shape: isUnified(rows[0]) ? "/" : "" } },
    x: rows.map((row) => plain(isUnified(row) ? row.method.replace(UNIFY, "") : row.method)),
    y: rows.map((row) => valueOf(row, chooser.value)),
    hovertemplate: "%{y:.2f}",
    hoverlabel: { namelength: -1 },
  }));
  const yaxis = { range: [0, 1], title: { text: chooser.selectedOptions[0].text } };
  draw(chart, traces, { xaxis: { type: "category" }, yaxis }, (point) => {
    open("", behind(groups[point.curveNumber][1][point.pointNumber]));
  });
}

export function drawTimeline(chart, recording, onClick) {
  const rows = [["reference", recording.true], ...Object.entries(recording.found).map(([key, { times }]) => [key, times])];
  const names = rows.map(([key]) => plain(key.replace("|reference", ", on the reference").replace(/\|\w+$/, "")));
  const traces = rows.map(([, times], n) => ({
    mode: "markers",
    name: "",
    x: times,
    y: times.map(() => n),
    marker: { symbol: "diamond-tall", size: 12, color: n ? COLOURS[Number(rows[n][0].endsWith("|reference"))] : COLOURS[2] },
    hovertemplate: "%{x:.1f} s",
  }));
  const line = { color: COLOURS[2], width: 1, dash: "dot" };
  tallFor(chart, rows.length);
  const layout = {
    showlegend: false,
    shapes: recording.true.map((x) => ({ type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line })),
    xaxis: { range: [0, recording.length], showgrid: false, title: { text: "Seconds" } },
    yaxis: { range: [rows.length - 0.5, -0.5], tickvals: names.map((_, n) => n), ticktext: names },
  };
  draw(chart, traces, layout, onClick);
}

export function timeline(chart, { segmentation }, open) {
  const recording = segmentation.recordings[document.querySelector("#timed").selectedIndex];
  drawTimeline(chart, recording, () => open(`${recording.id}/`, {}));
}
