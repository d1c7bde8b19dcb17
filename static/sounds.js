// Name a voice, and mark the times of a jingle or an advert.

import { saveFrom } from "./saving.js";
import { player } from "./transcript.js";

const dialog = document.querySelector("#voice");
if (dialog) saveFrom(dialog);

document.addEventListener("click", ({ target }) => {
  if (target.dataset.now) target.form.elements[target.dataset.now].value = player.currentTime.toFixed(1);
  if (!target.dataset.speaker) return;
  const fields = dialog.querySelector("form").elements;
  fields.number.value = target.dataset.speaker;
  fields.name.value = fields.was.value = target.dataset.name;
  dialog.showModal();
});
