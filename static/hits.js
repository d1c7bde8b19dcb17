// Mark the query's words in the transcript, and step through them.

import { current, goTo, indexAt, startOf, words } from "./transcript.js";

const LEAD_IN = 0.4;
const hits = JSON.parse(document.querySelector("#hits")?.textContent ?? "[]");
// While a hit's lead-in plays, the current word is still the one before it.
let latest = -1;

export function markHits() {
  for (const [first, last] of hits) {
    for (const word of words.slice(indexAt(first), indexAt(last) + 1)) {
      if (startOf(word) >= first - 0.001 && startOf(word) <= last + 0.001) word.classList.add("hit");
    }
  }
}

export function stepHit(step) {
  if (!hits.length) return;
  const time = current ? startOf(current) : -1;
  const isAtLatest = latest >= 0 && Math.abs(hits[latest][0] - time) < 2;
  const next = step > 0 ? hits.findIndex(([first]) => first > time) : hits.findLastIndex(([first]) => first < time);
  latest = isAtLatest ? (latest + step + hits.length) % hits.length : next >= 0 ? next : step > 0 ? 0 : hits.length - 1;
  document.querySelector("#hit-count").textContent = `${latest + 1} of ${hits.length}`;
  goTo(hits[latest][0], { leadIn: LEAD_IN });
}

document.querySelector("#next-hit")?.addEventListener("click", () => stepHit(1));
document.querySelector("#previous-hit")?.addEventListener("click", () => stepHit(-1));
