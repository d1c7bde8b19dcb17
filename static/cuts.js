// Play words from the pause before them to the pause after, as their clip is cut.

import { currentStretch, player, setStory, setStretch } from "./player.js";
import { ask } from "./requests.js";
import { endOf, page, startOf, stretchOf, words } from "./transcript.js";

export const quotationOf = (chosen) =>
  ask(`${page.dataset.recording}quotation/?${new URLSearchParams(stretchOf(chosen))}`);

// Without the server's answer, the words' own times have to do.
export function boundsOf(chosen, quotation = {}) {
  const [first, last] = [startOf(chosen[0]), startOf(chosen.at(-1))];
  return { first, last, start: quotation.clip_start ?? first, end: quotation.clip_end ?? endOf(chosen.at(-1)) };
}

export async function cueQuotation(chosen) {
  const rough = { ...boundsOf(chosen), isLinked: true };
  player.currentTime = rough.start;
  setStretch(rough);
  const exact = { ...boundsOf(chosen, await quotationOf(chosen)), isLinked: true };
  if (currentStretch() !== rough) return;
  if (player.paused && !player.played.length) player.currentTime = exact.start;
  setStretch(exact);
}

export async function keepToStory() {
  const own = words;
  if (!own.length) return;
  setStory(boundsOf(own));
  const exact = boundsOf(own, await quotationOf(own));
  // An edit may have changed the story meanwhile.
  if (own === words) setStory(exact);
}
