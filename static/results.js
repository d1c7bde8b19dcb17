// Play a hit in the dock, without leaving the results.

import { resetAfterBack } from "./back.js";
import "./bookmarks.js";

const dock = document.querySelector(".dock");
const player = dock?.querySelector("audio");
let chosen = null;

function play(snippet) {
  if (snippet === chosen && !player.paused) return player.pause();
  const { media, title } = snippet.closest("[data-media]").dataset;
  chosen?.classList.remove("playing");
  chosen = snippet;
  chosen.classList.add("playing");
  dock.hidden = false;
  dock.querySelector("strong").textContent = title;
  if (player.getAttribute("src") !== media || player.error) player.src = media;
  else if (player.readyState) start();
}

function start() {
  player.currentTime = Number(chosen.dataset.time);
  // Rejected when another hit is clicked first; a real failure fires "error".
  player.play().catch(() => {});
}

document.addEventListener("click", (event) => {
  const snippet = event.target.closest(".snippet");
  if (!snippet || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  play(snippet);
});

for (const control of document.querySelectorAll("[data-submits]")) {
  control.addEventListener("change", () => control.form.requestSubmit());
}
resetAfterBack(document.querySelector("#search"));

for (const name of ["play", "pause"]) {
  player?.addEventListener(name, () => chosen.classList.toggle("playing", !player.paused));
}
player?.addEventListener("loadedmetadata", start);
player?.addEventListener("error", () => {
  dock.querySelector("strong").textContent = "This recording cannot be played. Reload the page and try again.";
});
