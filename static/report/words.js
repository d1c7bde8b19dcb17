// The charts of word errors and retrieval. Each takes its element, the report, and a way to drill down.

import { COLOURS, DASHES, draw, plain, tallFor } from "../plots.js";

const WER = { tickformat: ".1~%", rangemode: "tozero", title: { text: "Word error rate" } };
const KINDS = ["substitutions", "deletions", "insertions"];
const CONDITIONS = { F0: "studio", F1: "spontaneous", F2: "telephone", F3: "music", F4: "noise", F5: "non-native", FX: "other" };
// Past this many, bars are too thin to see or to click.
const MOST_BARS = 150;

const ranking = ({ systems }) => systems.map((_, n) => n).sort((a, b) => systems[a].wer - systems[b].wer);
const share = (part, whole) => (whole ? part / whole : null);
const colourOf = (n) => COLOURS[n % COLOURS.length];

function wer(chart, report, open) {
  const order = ranking(report);
  const systems = order.map((n) => report.systems[n]);
  const y = systems.map(({ name }) => plain(name));
  const bars = KINDS.map((kind) => ({
    type: "bar",
    orientation: "h",
    name: kind,
    y,
    x: systems.map((system) => share(system[kind], system.reference_words)),
    customdata: systems.map((system) => system[kind]),
    hovertemplate: "%{x:.2%} (%{customdata:,})",
  }));
  bars.at(-1).error_x = {
    array: systems.map(({ wer: rate, interval }) => (interval ? interval[1] - rate : 0)),
    arrayminus: systems.map(({ wer: rate, interval }) => (interval ? rate - interval[0] : 0)),
    color: getComputedStyle(chart).color,
    thickness: 1.2,
  };
  tallFor(chart, y.length);
  const layout = { barmode: "stack", xaxis: WER, yaxis: { type: "category", autorange: "reversed" } };
  draw(chart, bars, layout, ({ pointNumber }) => open("", { a: order[pointNumber] }));
}

function recordings(chart, report, open) {
  const isCrowded = report.recordings.length * report.systems.length > MOST_BARS;
  const titles = report.recordings.map(({ title }) => plain(title));
  const traces = report.systems.map(({ name, by_recording: counts }, n) => ({
    name: plain(name),
    ...(isCrowded ? { type: "scatter", mode: "markers" } : { type: "bar" }),
    marker: { color: colourOf(n) },
    y: counts.map(([s, d, i, words]) => share(s + d + i, words)),
    hovertext: titles,
    hovertemplate: "%{hovertext}: %{y:.1%}",
  }));
  const xaxis = titles.length > 30 ? { showticklabels: false } : { tickvals: titles.map((_, n) => n), ticktext: titles };
  draw(chart, traces, { xaxis: { ...xaxis, showgrid: false }, yaxis: WER }, (point) =>
    open(`${report.recordings[point.pointNumber].id}/`, { a: point.curveNumber }),
  );
}

function conditions(chart, { systems }, open) {
  const names = Object.keys(systems[0].conditions);
  const traces = systems.map((system) => ({
    type: "bar",
    name: plain(system.name),
    x: names.map((name) => plain(`${name} ${CONDITIONS[name] ?? ""}`)),
    y: names.map((name) => share(...(system.conditions[name] ?? [0, 0]))),
    customdata: names.map((name) => system.conditions[name]?.[1]),
    hovertemplate: "%{y:.1%} of %{customdata:,} words",
  }));
  draw(chart, traces, { xaxis: { type: "category" }, yaxis: WER }, (point) =>
    open("", { a: point.curveNumber, condition: names[point.pointNumber] }),
  );
}

function speed(chart, { systems }, open) {
  const traces = systems.map((system, n) => ({
    name: plain(system.name),
    mode: "markers",
    marker: { size: 11, color: colourOf(n) },
    showlegend: system.speed !== null,
    x: [system.speed],
    y: [system.wer],
    hovertemplate: "%{y:.1%} at %{x:.0f} times real time",
    hoverlabel: { namelength: -1 },
  }));
  const xaxis = { rangemode: "tozero", title: { text: "Times real time" } };
  draw(chart, traces, { xaxis, yaxis: WER }, (point) => open("", { a: point.curveNumber }));
}

function weight(chart, { sweeps }) {
  const traces = sweeps.map(({ name, points, usual }, n) => ({
    name: plain(name),
    mode: "lines+markers",
    line: { dash: DASHES[n % DASHES.length] },
    marker: { size: points.map(([value]) => (Math.abs(value - usual) < 0.001 ? 14 : 6)), opacity: 1 },
    x: points.map(([value]) => value),
    y: points.map(([, rate]) => rate),
    hovertemplate: "%{y:.2%} at %{x}",
  }));
  draw(chart, traces, { showlegend: true, xaxis: { title: { text: "The language model's weight" } }, yaxis: WER });
}

const confusedSystem = () => document.querySelector("#confused").selectedIndex;

const NOTHING = { xaxis: { visible: false }, yaxis: { visible: false }, annotations: [{ text: "None to show", showarrow: false }] };

function confusions(chart, { systems }, open) {
  const rows = systems[confusedSystem()].confusions.slice(0, 18);
  const y = rows.map(([said, heard]) => plain(`${said || "(nothing)"} → ${heard || "(nothing)"}`));
  const counts = rows.map((row) => row[2]);
  tallFor(chart, 18);
  const layout = {
    xaxis: { title: { text: "Said → heard: how often" }, ...(Math.max(...counts) < 6 && { dtick: 1 }) },
    yaxis: { type: "category", autorange: "reversed" },
  };
  draw(chart, [{ type: "bar", orientation: "h", y, x: counts, name: "" }], rows.length ? layout : NOTHING, () => open("", { a: confusedSystem() }));
}

function phones(chart, { systems }) {
  const counts = systems[confusedSystem()].phones;
  const [y, x] = [0, 1].map((side) => [...new Set(Object.keys(counts).map((pair) => [...pair][side]))].sort());
  const z = y.map((said) => x.map((heard) => counts[said + heard] ?? null));
  const colorscale = [[0, "#2f7fd040"], [1, "#2f7fd0"]];
  const map = { type: "heatmap", x, y, z, colorscale, xgap: 1, ygap: 1, hoverongaps: false, name: "", hovertemplate: "%{y} heard as %{x}: %{z}" };
  const axis = (text) => ({ type: "category", dtick: 1, tickangle: 0, showgrid: false, tickfont: { size: 10 }, title: { text } });
  tallFor(chart, 18);
  draw(chart, [map], x.length ? { xaxis: axis("Phone heard (- for none)"), yaxis: axis("Phone said") } : NOTHING);
}

function retrieval(chart, { systems, retrieval: found }, open) {
  const rows = [found.reference, ...found.systems];
  const y = ["the reference", ...systems.map(({ name }) => plain(name))];
  const traces = Object.entries({ mrr: "MRR", ndcg: "nDCG" }).map(([key, name]) => ({
    type: "bar",
    orientation: "h",
    name,
    y,
    x: rows.map((row) => row[key]),
    hovertemplate: "%{x:.3f}",
  }));
  tallFor(chart, y.length);
  const layout = { xaxis: { range: [0, 1] }, yaxis: { type: "category", autorange: "reversed" } };
  draw(chart, traces, layout, ({ pointNumber }) => open("", { a: Math.max(pointNumber - 1, 0) }));
}

export const WORD_CHARTS = { wer, recordings, conditions, speed, weight, confusions, phones, retrieval };
export const bestSystem = (report) => ranking(report)[0];
