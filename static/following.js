// Keep the current word in view, until the reader scrolls away from it.

import { player } from "./player.js";

const setting = document.querySelector("#follow");
const resumer = document.querySelector("#resume");
// In pixels, above the toolbar.
const MARGIN = 40;
// Stories are laid out only as they come into view, so a jump takes some frames to settle.
const SETTLING_FRAMES = 4;
let word = null;
let isPaused = false;
let framesLeft = 0;

const isWanted = () => (setting?.checked ?? true) && word?.isConnected && !document.querySelector(".editor");

function isInView() {
  const { top, bottom, left, right } = word.getBoundingClientRect();
  const cover = player?.getBoundingClientRect();
  // On a phone, the player lies over the words.
  const ceiling = cover && cover.left < right && left < cover.right ? cover.bottom : 0;
  return top >= ceiling && bottom <= document.querySelector(".actions").getBoundingClientRect().top - MARGIN;
}

function settle() {
  if (framesLeft && word.isConnected && !isInView()) word.scrollIntoView({ block: "center" });
  framesLeft = Math.max(framesLeft - 1, 0);
  if (framesLeft) requestAnimationFrame(settle);
}

function setPaused(value) {
  isPaused = value;
  if (resumer) resumer.hidden = !value;
}

export function follow(current, mayScroll = true) {
  word = current;
  if (!mayScroll || isPaused || !isWanted() || isInView()) return;
  framesLeft = SETTLING_FRAMES;
  settle();
}

export function resumeFollowing() {
  setPaused(false);
  follow(word);
}

// A scroll of ours leaves the word in view, so any other is the reader's.
addEventListener("scroll", () => {
  if (!player || framesLeft || !isWanted()) return;
  if (isInView()) setPaused(false);
  else if (!player.paused) setPaused(true);
});
for (const name of ["wheel", "touchmove"]) addEventListener(name, () => (framesLeft = 0), { passive: true });
setting?.addEventListener("change", resumeFollowing);
resumer?.addEventListener("click", () => {
  setting.checked = true;
  resumeFollowing();
  // The button is gone, so the keyboard goes on from the word.
  if (word) Object.assign(word, { tabIndex: -1 }).focus({ preventScroll: true });
});
