// Step through the words that the recogniser was unsure of, and the speech that got none.

import { announce } from "./saving.js";
import { current, goTo, page, startOf, words } from "./transcript.js";

const LEAD_IN = 0.8;
// While its lead-in plays, the current word is still an earlier one.
let latest = null;

export function stepDoubt() {
  const doubts = [...page.querySelectorAll("section :is(.doubtful, .repaired, .gap)")];
  if (!doubts.length) return announce("No word here is marked as doubtful.");
  const times = doubts.map(({ dataset }) => Number(dataset.start ?? dataset.from));
  const now = current && current !== words[0] ? startOf(current) : -1;
  const from = latest !== null && Math.abs(latest - now) < 3 ? latest : now;
  const next = Math.max(times.findIndex((time) => time > from), 0);
  latest = times[next];
  goTo(latest, { leadIn: LEAD_IN });
  announce(`Doubtful place ${next + 1} of ${times.length}.`);
}

document.querySelector("#estimate").addEventListener("click", ({ target }) => target.id === "next-doubt" && stepDoubt());
