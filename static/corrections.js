// Correct the chosen words where they stand.

import { anchorOf, announce, redraw, saveEdit } from "./saving.js";
import { chosenWords, endOf, page, playStretch, startOf, textOf, words } from "./transcript.js";

const address = `${page.dataset.recording}corrections/`;

const describing = (seen) => ({ start: seen.start, end: seen.end, seen: JSON.stringify(seen) });

// Resolves to the server's answer. If that is a success, the page has been drawn again.
export function save(chosen, fields) {
  const { seen, ...stretch } = describing(anchorOf(chosen));
  // The person may have been shown newer words than the page has.
  return saveEdit(address, { ...stretch, ...(fields.was === textOf(chosen) && { seen }), ...fields });
}

// Put the form in the place of the words between two times.
function place(form, { start, end }) {
  const middle = (word) => (startOf(word) + endOf(word)) / 2;
  const own = words.filter((word) => start <= middle(word) && middle(word) <= end);
  for (const word of own) word.hidden = true;
  (own[0] ?? words.find((word) => middle(word) > end) ?? words.at(-1)).before(form);
}

function openEditor() {
  const open = page.querySelector("p .editor");
  if (open) return open.elements.text.focus();
  const opener = document.activeElement;
  const chosen = chosenWords();
  const form = document.querySelector("#correction").content.firstElementChild.cloneNode(true);
  const { text, checked } = form.elements;
  const alert = form.querySelector("[role=alert]");
  let seen = anchorOf(chosen);
  text.value = textOf(chosen);
  if (text.value.length > text.maxLength * 0.9) return announce("That is too much to correct at once. Select fewer words.");
  const close = () => {
    form.remove();
    for (const word of words) word.hidden &&= false;
    // On a button, Space and the arrows would stop being the player's keys.
    (opener.id === "correct" ? opener : page.querySelector(".transcript")).focus({ preventScroll: true });
  };
  form.addEventListener("reset", close);
  form.addEventListener("displaced", () => place(form, seen));
  form.elements.hear?.addEventListener("click", () => playStretch(seen.start, seen.end));
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close();
    if (event.key !== "Enter" || event.target !== text || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (text.readOnly) return;
    text.readOnly = true;
    const answer = await saveEdit(address, { ...describing(seen), text: text.value, checked: checked.checked }, close);
    text.readOnly = false;
    if (answer.status === 200) return;
    alert.textContent = `Nothing was saved. ${answer.error}`;
    if (!answer.seen) return;
    // The box now holds their other changes too, which this person has yet to check.
    [seen, text.value, checked.checked] = [answer.seen, answer.merged, false];
    alert.append(" Their other changes are now in the box. Save again to keep your words there, or cancel to keep theirs.");
    await redraw();
  });
  place(form, seen);
  text.focus();
}

document.querySelector("#correct")?.addEventListener("click", openEditor);
addEventListener("beforeunload", (event) => page.querySelector(".editor") && event.preventDefault());
