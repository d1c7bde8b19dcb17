// The page's address holds the player's place, so that it can be reloaded or shared.

import { currentStretch, player, position } from "./player.js";

// In milliseconds. Browsers list every address in their history, and Safari refuses a flood.
const WHILE_PLAYING = 3000;
const WHILE_SEEKING = 400;
let wanted = null;
let writtenAt = -Infinity;
let timer = null;

export function addressAt(time) {
  const address = new URL(location.href);
  address.searchParams.set("t", time.toFixed(3));
  address.searchParams.delete("end");
  return address;
}

function write() {
  clearTimeout(timer);
  const address = addressAt(wanted);
  if (address.href === location.href) return;
  writtenAt = performance.now();
  history.replaceState(null, "", address);
  const whole = document.querySelector("#whole");
  if (whole) whole.search = address.search;
}

export function noteTime(time, interval = WHILE_SEEKING) {
  wanted = time;
  clearTimeout(timer);
  const wait = writtenAt + interval - performance.now();
  if (wait > 0) timer = setTimeout(write, wait);
  else write();
}

function notePlayer(interval) {
  // A quotation's link stays as it came, for as long as the player is within the quotation.
  if (!currentStretch()?.isLinked) noteTime(position(), interval);
}

player?.addEventListener("seeking", () => notePlayer(WHILE_SEEKING));
player?.addEventListener("pause", () => notePlayer(WHILE_SEEKING));
player?.addEventListener("timeupdate", () => {
  if (!player.paused && performance.now() > writtenAt + WHILE_PLAYING) notePlayer(0);
});
// The reader may be on the way to the address bar.
addEventListener("blur", () => player && !player.paused && notePlayer(0));
