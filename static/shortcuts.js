// The keys of a recording's page.

import { stepDoubt } from "./doubts.js";
import { stepHit } from "./hits.js";
import { current, goTo, player, select, startOf, words } from "./transcript.js";

const help = document.querySelector("#shortcuts");
const speed = document.querySelector("#speed");
const press = (id) => () => document.querySelector(id).click();
const here = () => current ?? words[0];
let inPoint = null;

function toggle() {
  if (player?.paused) player.play().catch(() => {});
  else player?.pause();
}

function skip(seconds) {
  if (player) player.currentTime += seconds;
}

function stepWord(step) {
  goTo(startOf(words[words.indexOf(here()) + step] ?? here()), { play: false });
}

function stepStory(step) {
  const links = [...document.querySelectorAll(".stories a")];
  links[Math.max(links.findIndex((link) => link.ariaCurrent), 0) + step]?.click();
}

function stepSpeed(step) {
  if (!speed?.options[speed.selectedIndex + step]) return;
  speed.selectedIndex += step;
  speed.dispatchEvent(new Event("change"));
}

const KEYS = {
  " ": toggle,
  k: toggle,
  j: () => skip(-5),
  l: () => skip(5),
  ArrowLeft: () => stepWord(-1),
  ArrowRight: () => stepWord(1),
  p: () => stepHit(-1),
  n: () => stepHit(1),
  d: stepDoubt,
  ",": () => stepStory(-1),
  ".": () => stepStory(1),
  "-": () => stepSpeed(-1),
  "+": () => stepSpeed(1),
  "=": () => stepSpeed(1),
  i: () => select((inPoint = here()), inPoint),
  o: () => select(...[inPoint?.isConnected ? inPoint : here(), here()].sort((a, b) => startOf(a) - startOf(b))),
  f: () => document.querySelector("#resume")?.click(),
  q: press("#quote"),
  c: press("#correct"),
  b: press("#bookmark"),
  "?": () => (help.open = !help.open),
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isTyping = target.closest("textarea, select, dialog, input:not([type=checkbox])");
  const isOwnKey = (key === " " || key.startsWith("Arrow")) && target.closest("button, summary, input, audio, video");
  const isModified = event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && key.startsWith("Arrow"));
  if (!help?.querySelector("input").checked || !KEYS[key] || isTyping || isOwnKey || isModified) return;
  event.preventDefault();
  KEYS[key]();
});
