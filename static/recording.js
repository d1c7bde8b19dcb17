// The transcript follows the audio, and a click on a word or story plays it.

import { offerCorrections } from "./corrections.js";
import { offerStoryEdits } from "./story_edits.js";

const player = document.querySelector("#player");
const follow = document.querySelector("#follow");
const timeline = document.querySelector(".timeline svg");
const words = [...document.querySelectorAll("[data-start]")];
const starts = words.map((word) => Number(word.dataset.start));
const stories = [...document.querySelectorAll(".stories a")];
// Players round a seek, and may land just before the word.
const SLACK = 0.03;
let current = null;
// Playing moves `current` on, so edits go by the word that was last clicked.
let clicked = null;

function wordAt(time) {
  let [low, high] = [0, starts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (starts[middle] <= time + SLACK) low = middle + 1;
    else high = middle;
  }
  return words[Math.max(low - 1, 0)];
}

function show(time) {
  timeline.querySelector(".playhead").setAttribute("transform", `translate(${time})`);
  const word = wordAt(time);
  if (word === current) return;
  current?.classList.remove("now");
  current = word;
  word.classList.add("now");
  const story = stories.findLast((link) => Number(link.dataset.time) <= Number(word.dataset.start));
  for (const link of stories) link.ariaCurrent = link === story ? "true" : null;
  const { top, bottom } = word.getBoundingClientRect();
  const isOutOfSight = top < player.getBoundingClientRect().top + 40 || bottom > innerHeight * 0.85;
  if (follow.checked && isOutOfSight) word.scrollIntoView({ block: "center" });
}

function followWhilePlaying() {
  show(player.currentTime);
  if (!player.paused) requestAnimationFrame(followWhilePlaying);
}

function playFrom(time) {
  player.currentTime = time;
  player.play().catch(() => {});
  history.replaceState(null, "", `?t=${time.toFixed(2)}`);
}

if (player && words.length) {
  player.addEventListener("play", followWhilePlaying);
  player.addEventListener("seeking", () => show(player.currentTime));
  document.addEventListener("click", (event) => {
    const target = event.target.closest("[data-start], .stories a");
    const isSelecting = target?.dataset.start && !getSelection().isCollapsed;
    if (!target || isSelecting || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    clicked = target.dataset.start ? target : null;
    playFrom(Number(target.dataset.start ?? target.dataset.time));
  });
  timeline.addEventListener("click", ({ clientX }) => {
    const { left, width } = timeline.getBoundingClientRect();
    playFrom(((clientX - left) / width) * timeline.viewBox.baseVal.width);
  });
  const asked = Number(new URLSearchParams(location.search).get("t"));
  if (asked > 0 && Number.isFinite(asked)) {
    player.currentTime = asked;
    show(asked);
  }
  offerCorrections(words, () => current ?? words[0]);
  offerStoryEdits(() => clicked ?? current ?? words[0]);
}
