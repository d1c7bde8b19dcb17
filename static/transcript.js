// The words on the page: which is current, which are selected, and playing from one of them.

import { addressAt, noteTime } from "./address.js";
import { follow, resumeFollowing } from "./following.js";
import { player, playFrom, setStretch } from "./player.js";

export { addressAt, player };
export const page = document.querySelector("[data-recording]");
export const startOf = (word) => Number(word.dataset.start);
export const endOf = (word) => Number(word.dataset.end);
export let words = [];
export let current = null;

// Players round a seek, and may land just before the word.
const SLACK = 0.03;
const MARGIN = 0.25;
const LONGEST_SENTENCE = 100;
let starts = [];

export function readWords() {
  words = [...page.querySelectorAll("[data-start]")];
  starts = words.map(startOf);
  page.dispatchEvent(new Event("wordsread"));
}

export function indexAt(time) {
  let [low, high] = [0, starts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (starts[middle] <= time + SLACK) low = middle + 1;
    else high = middle;
  }
  return Math.max(low - 1, 0);
}

export function show(time, mayScroll = true) {
  document.querySelector(".playhead")?.setAttribute("transform", `translate(${time})`);
  const word = words[indexAt(time)];
  if (!word || word === current) return;
  current?.classList.remove("now");
  current = word;
  word.classList.add("now");
  page.dispatchEvent(new Event("moved"));
  follow(word, mayScroll);
}

// On a story's page, a time in another story is another page.
export function goTo(time, { play = true, leadIn = 0 } = {}) {
  const { storyEnd } = page.dataset;
  const isElsewhere = storyEnd && (time < starts[0] - SLACK || (time > starts.at(-1) && time >= Number(storyEnd)));
  if (isElsewhere) return location.assign(addressAt(time));
  show(time);
  resumeFollowing();
  if (!player) return noteTime(time);
  if (play) return playFrom(time - leadIn);
  player.currentTime = time;
  setStretch(null);
}

// With a margin, since whoever types the words needs to hear what is around them.
export function playStretch(first, last) {
  const start = Math.max(first - MARGIN, 0);
  playFrom(start, { start, end: last + MARGIN, first, last: last - 2 * SLACK });
}

export function select(first, last) {
  getSelection().setBaseAndExtent(first.firstChild, 0, last.firstChild, last.firstChild.length);
}

export function selectedWords() {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.rangeCount) return [];
  const range = selection.getRangeAt(0);
  // A selection that only touches a word's edge does not hold it.
  const holds = ({ firstChild: text }) =>
    range.intersectsNode(text) &&
    !(range.startContainer === text && range.startOffset === text.length) &&
    !(range.endContainer === text && range.endOffset === 0);
  return [...page.querySelectorAll("section")]
    .filter((section) => range.intersectsNode(section))
    .flatMap((section) => [...section.querySelectorAll("[data-start]")].filter(holds));
}

export function chosenWords() {
  const selected = selectedWords();
  if (selected.length) return selected;
  const word = current ?? words[0];
  const story = [...word.closest("section").querySelectorAll("[data-start]")];
  const at = story.indexOf(word);
  const endsSentence = (one) => "stop" in one.dataset;
  const before = story.slice(Math.max(at - LONGEST_SENTENCE, 0), at);
  const after = story.slice(at, at + LONGEST_SENTENCE);
  return [
    ...before.slice(before.findLastIndex(endsSentence) + 1),
    ...after.slice(0, after.findIndex(endsSentence) + 1 || after.length),
  ];
}

export const textOf = (chosen) => chosen.map((word) => word.textContent).join(" ");
export const stretchOf = (chosen) => ({ start: startOf(chosen[0]), end: endOf(chosen.at(-1)) });
