// Split, merge, move, rename and label the story that is being read.

import { anchorOf, saveFrom } from "./saving.js";
import { page, words } from "./transcript.js";

export function offerStoryEdits(currentWord) {
  const dialog = document.querySelector("#story-edit");
  const fields = dialog.querySelector("form").elements;
  // A headline that could not be saved, because its story was split or merged meanwhile.
  let unsaved = "";

  page.addEventListener("click", ({ target: button }) => {
    if (!button.dataset.story) return;
    const { story, title, kind, from, to } = button.dataset;
    const word = currentWord();
    const at = words.indexOf(word);
    const isFirst = "first" in button.dataset;
    const section = button.closest("section");
    const isOpening = word.closest("section").querySelector("[data-start]") === word;
    const isInside = section.contains(word) && !isOpening;
    const isBefore = section.previousElementSibling?.contains(word) && !isOpening;
    const values = { story, kind, start: from, end: to, was_title: title, was_kind: kind, at: word.dataset.start };
    for (const [name, value] of Object.entries(values)) fields[name].value = value;
    fields.seen.value = JSON.stringify(anchorOf([word], 0));
    fields.title.value = unsaved || title;
    unsaved = "";
    dialog.querySelector("q").textContent = words.slice(at, at + 3).map((one) => one.textContent).join(" ");
    dialog.querySelector('[value="split"]').disabled = !isInside;
    dialog.querySelector('[value="move"]').disabled = isFirst || !(isInside || isBefore);
    dialog.querySelector('[value="merge"]').disabled = isFirst;
    dialog.showModal();
  });

  saveFrom(dialog, ({ is_gone: isGone }) => {
    if (!isGone) return;
    unsaved = fields.title.value === fields.was_title.value ? "" : fields.title.value;
    dialog.querySelector("[role=alert]").append(` Cancel, and press Edit under the right story.${unsaved && " Your headline will be there."}`);
  });
}
