// Draw each of a report's charts when it comes near the screen, and again when its controls change.

import { boundaries, timeline } from "./boundaries.js";
import { WORD_CHARTS, bestSystem } from "./words.js";

const CHARTS = { ...WORD_CHARTS, boundaries, timeline };
const CONTROLS = { confused: ["confusions", "phones"], tolerance: ["boundaries"], measure: ["boundaries"], timed: ["timeline"] };
const figures = JSON.parse(document.querySelector("#report").textContent);
// An exported report has no site behind it.
const { address } = document.querySelector(".report").dataset;
const drillDown = (path, asked) => address && location.assign(`${address}recordings/${path}?${new URLSearchParams(asked)}`);
const drawChart = (chart) => CHARTS[chart.dataset.chart](chart, figures, drillDown);

const watcher = new IntersectionObserver(
  async (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watcher.unobserve(target);
      drawChart(target);
      // The first chart is on the screen before the next is begun.
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    }
  },
  { rootMargin: "150px" },
);

if (figures.systems.length) document.querySelector("#confused").selectedIndex = bestSystem(figures);
// The tolerance is in the address, so that Back and a shared link show the same figures.
const slider = document.querySelector("#tolerance");
if (slider && address) {
  const { tolerances } = figures.segmentation;
  const asked = tolerances.indexOf(Number(new URLSearchParams(location.search).get("tolerance") ?? NaN));
  if (asked >= 0) slider.value = asked;
  slider.addEventListener("change", () => history.replaceState(null, "", `?tolerance=${tolerances[slider.value]}`));
}
for (const chart of document.querySelectorAll("[data-chart]")) watcher.observe(chart);
for (const [id, names] of Object.entries(CONTROLS)) {
  document.getElementById(id)?.addEventListener("input", () => {
    for (const name of names) drawChart(document.querySelector(`[data-chart=${name}]`));
  });
}
addEventListener("beforeprint", () => document.querySelectorAll("[data-chart]").forEach(drawChart));
