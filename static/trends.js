// Matching stories over time. A click on a point opens them.

import { resetAfterBack } from "./back.js";
import { COLOURS, DASHES, dataIn, draw, plain } from "./plots.js";

const chart = document.querySelector(".chart");

function openStories({ query, channel }, [since, until]) {
  const asked = new URLSearchParams(location.search);
  for (const name of ["query", "period", "measure", "by_channel"]) asked.delete(name);
  for (const [name, value] of Object.entries({ q: query, since, until })) asked.set(name, value);
  if (channel) asked.set("channel", channel);
  if (channel === "") asked.set("no_channel", "on");
  location.assign(`/?${asked}`);
}

resetAfterBack(document.querySelector("main form"));

if (chart) {
  const { periods, period, series } = dataIn(chart);
  const isShare = new URLSearchParams(location.search).get("measure") === "airtime";
  const [queries, channels] = ["query", "channel"].map((key) => [...new Set(series.map((one) => one[key]))]);
  const traces = series.map(({ query, channel, stories, airtime_share: shares }) => {
    const ofQuery = queries.indexOf(query);
    const shade = channel === null ? ofQuery : channels.indexOf(channel);
    return {
      name: plain(channel === null ? query : `${query}, ${channel || "no channel"}`),
      x: periods.map(([first]) => first),
      y: isShare ? shares : stories,
      mode: "lines+markers",
      connectgaps: false,
      cliponaxis: false,
      line: { color: COLOURS[shade % COLOURS.length], dash: DASHES[ofQuery] },
      // Channels can outnumber the colours.
      marker: { symbol: Math.floor(shade / COLOURS.length) },
      hovertemplate: isShare ? "%{x}: %{y:.2%} of airtime" : stories.map((n) => `%{x}: %{y:,} ${n === 1 ? "story" : "stories"}`),
    };
  });
  const most = Math.max(...series.map(({ stories }) => Math.max(...stories)));
  const mostShare = Math.max(...series.map(({ airtime_share: shares }) => Math.max(...shares)));
  const dates = { year: "%Y", month: "%b %Y" }[period] ?? "%e %b %Y";
  const layout = {
    showlegend: true,
    xaxis: { type: "date", tickformat: dates, hoverformat: dates, ...(periods.length < 9 && { tickvals: traces[0]?.x }) },
    yaxis: {
      rangemode: "tozero",
      title: { text: isShare ? "Share of airtime" : "Stories" },
      ...(isShare ? { tickformat: ".1~%", ...(!mostShare && { range: [0, 0.01] }) } : most < 6 && { dtick: 1, ...(!most && { range: [0, 1] }) }),
    },
  };
  draw(chart, traces, layout, (point) => openStories(series[point.curveNumber], periods[point.pointNumber]));
}
