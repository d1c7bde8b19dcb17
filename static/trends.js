// Matching stories over time. A click on a point opens them.

import { COLOURS, DASHES, dataIn, draw, plain } from "./plots.js";

const chart = document.querySelector(".chart");
const asked = new URLSearchParams(location.search);

function openStories({ query, channel }, [since, until]) {
  for (const name of ["query", "period", "measure", "by_channel"]) asked.delete(name);
  for (const [name, value] of Object.entries({ q: query, since, until })) asked.set(name, value);
  if (channel) asked.set("channel", channel);
  location.assign(`/?${asked}`);
}

if (chart) {
  const { periods, period, series } = dataIn(chart);
  const isShare = asked.get("measure") === "airtime";
  const [queries, channels] = ["query", "channel"].map((key) => [...new Set(series.map((one) => one[key]))]);
  const traces = series.map(({ query, channel, stories, airtime_share: shares }) => {
    const [ofQuery, ofChannel] = [queries.indexOf(query), channels.indexOf(channel)];
    return {
      name: plain(channel === null ? query : `${query}, ${channel || "no channel"}`),
      x: periods.map(([first]) => first),
      y: isShare ? shares : stories,
      mode: "lines+markers",
      connectgaps: false,
      line: { color: COLOURS[(channel === null ? ofQuery : ofChannel) % COLOURS.length], dash: DASHES[ofQuery] },
      hovertemplate: isShare ? "%{x}: %{y:.2%} of airtime" : "%{x}: %{y:,} stories",
    };
  });
  const most = Math.max(...series.map(({ stories }) => Math.max(...stories)));
  const dates = { year: "%Y", month: "%b %Y" }[period] ?? "%e %b %Y";
  const layout = {
    showlegend: true,
    xaxis: { type: "date", tickformat: dates, hoverformat: dates, ...(periods.length < 9 && { tickvals: traces[0]?.x }) },
    yaxis: {
      rangemode: "tozero",
      title: { text: isShare ? "Share of airtime" : "Stories" },
      ...(isShare ? { tickformat: ".1~%" } : most < 6 && { dtick: 1 }),
    },
  };
  draw(chart, traces, layout, (point) => openStories(series[point.curveNumber], periods[point.pointNumber]));
}
