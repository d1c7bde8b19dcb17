// A click on a word or a boundary plays the moment around it.

import { dataIn } from "../plots.js";
import { drawTimeline } from "./boundaries.js";

const LEAD_IN = 0.8;
const player = document.querySelector("audio");
const chart = document.querySelector(".chart");
let stopAt = Infinity;

function playAround(time, seconds) {
  if (!player) return;
  player.currentTime = Math.max(time - LEAD_IN, 0);
  stopAt = time + seconds;
  player.play().catch(() => {});
}

player?.addEventListener("timeupdate", () => {
  if (player.currentTime < stopAt) return;
  stopAt = Infinity;
  player.pause();
});
document.querySelector(".aligned")?.addEventListener("click", ({ target }) => {
  const column = target.closest("[data-time]");
  if (column) playAround(Number(column.dataset.time), 2);
});
for (const chooser of document.querySelectorAll("[data-submits]")) {
  chooser.addEventListener("change", () => chooser.form.requestSubmit());
}
if (chart) drawTimeline(chart, dataIn(chart), ({ x }) => playAround(x, 6));
