// Speech that got no words: play it, and type what is said.

import { saveEdit } from "./saving.js";
import { page, playStretch, startOf, words } from "./transcript.js";

const timesOf = (gap) => [gap.dataset.from, gap.dataset.to].map(Number);

function offerForm(gap) {
  const [start, end] = timesOf(gap);
  const form = gap.querySelector("form");
  const { text } = form.elements;
  // The last answer's words, once this person has been shown them.
  let seen = null;
  form.addEventListener("reset", () => {
    form.hidden = true;
    form.className = "";
    gap.querySelector("[name=type]").focus();
  });
  form.addEventListener("displaced", () => {
    const twin = page.querySelector(`.gap[data-from="${gap.dataset.from}"]`);
    if (twin) twin.replaceWith(gap);
    else (words.findLast((word) => startOf(word) < start) ?? words[0]).closest("p").after(gap);
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape") form.reset();
    if (event.key !== "Enter" || event.target !== text || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    // Words that someone else has typed meanwhile must not be overwritten unseen.
    const fields = { start, end, text: text.value, ...(seen ? { seen: JSON.stringify(seen) } : { is_gap: true }) };
    const answer = await saveEdit(`${page.dataset.recording}corrections/`, fields, () => form.reset());
    if (answer.status === 200) return document.querySelector("#correct")?.focus();
    seen = answer.seen ?? seen;
    const advice = answer.seen ? " Save again to put yours in their place." : "";
    form.querySelector("[role=alert]").textContent = `Nothing was saved. ${answer.error}${advice}`;
  });
}

const offered = new WeakSet();

page.addEventListener("click", ({ target }) => {
  const gap = target.closest(".gap");
  if (gap && target.name === "play") playStretch(...timesOf(gap));
  if (!gap || target.name !== "type") return;
  if (!offered.has(gap)) offerForm(gap);
  offered.add(gap);
  const form = Object.assign(gap.querySelector("form"), { hidden: false, className: "editor" });
  form.elements.text.focus();
});
