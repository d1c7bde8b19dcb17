// The transcript follows the audio, and a click on a word, a story or the timeline plays it.

import "./bookmarks.js";
import "./gaps.js";
import "./quoting.js";
import "./shortcuts.js";
import "./sounds.js";
import { cueQuotation, keepToStory } from "./cuts.js";
import { markHits } from "./hits.js";
import { position } from "./player.js";
import "./remaking.js";
import { offerStoryEdits } from "./story_edits.js";
import * as transcript from "./transcript.js";

const { page, player, goTo, show, startOf } = transcript;
const timeline = document.querySelector(".timeline svg");
// Playing moves the current word on, so edits go by the word that was last clicked.
let clicked = null;
let frame = null;

function followWhilePlaying() {
  cancelAnimationFrame(frame);
  show(position());
  if (!player.paused) frame = requestAnimationFrame(followWhilePlaying);
}

function describeChoice() {
  const count = transcript.selectedWords().length;
  const said = count ? `${count} word${count > 1 ? "s" : ""} selected` : "This sentence, or select some words";
  document.querySelector("#selected").textContent = said;
}

function noteMove() {
  const time = startOf(transcript.current);
  const stories = [...document.querySelectorAll(".stories a")];
  const story = stories.findLast((link) => Number(link.dataset.time) <= time);
  for (const link of stories) link.ariaCurrent = link === story ? "true" : null;
  Object.assign(document.querySelector("#bookmark"), { textContent: "Bookmark" }).dataset.at = time;
}

function openAtAddress() {
  const asked = new URLSearchParams(location.search);
  const [start, end] = ["t", "end"].map((name) => Number(asked.get(name)) || 0);
  const time = Number.isFinite(start) && start > 0 ? start : startOf(transcript.words[0]);
  if (player && start) player.currentTime = time;
  show(time, start > 0);
  if (end <= start) return;
  const quoted = transcript.words.filter((word) => {
    const middle = (startOf(word) + transcript.endOf(word)) / 2;
    return start <= middle && middle <= end;
  });
  if (!quoted.length) return;
  transcript.select(quoted[0], quoted.at(-1));
  if (player) cueQuotation(quoted);
}

if (player && page.dataset.storyEnd) page.addEventListener("wordsread", keepToStory);
transcript.readWords();
player?.addEventListener("play", followWhilePlaying);
if (transcript.words.length) {
  page.addEventListener("moved", noteMove);
  player?.addEventListener("seeking", () => show(position()));
  document.querySelector("#speed")?.addEventListener("change", ({ target }) => (player.playbackRate = target.value));
  document.addEventListener("selectionchange", describeChoice);
  // A press on the toolbar must not clear the selection that it acts on.
  document.querySelector(".actions").addEventListener("mousedown", (event) => event.preventDefault());
  document.addEventListener("click", (event) => {
    const target = event.target.closest("[data-start], .stories a");
    const isSelecting = target?.dataset.start && !getSelection().isCollapsed;
    if (!target || isSelecting || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    clicked = target.dataset.start ? target : null;
    goTo(Number(target.dataset.start ?? target.dataset.time));
  });
  timeline?.addEventListener("click", ({ clientX, target }) => {
    const { left, width } = timeline.getBoundingClientRect();
    goTo(Number(target.dataset.hit ?? ((clientX - left) / width) * timeline.viewBox.baseVal.width));
  });
  markHits();
  openAtAddress();
  describeChoice();
  offerStoryEdits(() => (clicked?.isConnected ? clicked : transcript.current));
}
