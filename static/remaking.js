// Say that a damaged playable copy is being made again, and load it once it is.

import { player } from "./player.js";

const PAUSE = 5000;
const notice = document.querySelector("#remaking");

async function waitForCopy() {
  const answer = await fetch(player.src, { headers: { Range: "bytes=0-0" } }).catch(() => null);
  notice.hidden = answer?.status !== 503;
  if (!notice.hidden) setTimeout(waitForCopy, PAUSE);
  else if (answer?.ok) player.load();
}

// Only once, or a copy that this browser cannot play would be loaded for ever.
if (notice && player?.error) waitForCopy();
else if (notice) player?.addEventListener("error", waitForCopy, { once: true });
