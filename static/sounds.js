// Name a voice, and mark the times of a jingle or an advert.

import { player, startOf } from "./transcript.js";

document.addEventListener("click", ({ target }) => {
  if (target.dataset.now) target.form.elements[target.dataset.now].value = player.currentTime.toFixed(1);
  if (!target.dataset.speaker) return;
  const dialog = document.querySelector("#voice");
  const fields = dialog.querySelector("form").elements;
  fields.number.value = target.dataset.speaker;
  fields.name.value = target.dataset.name;
  fields.t.value = startOf(target.nextElementSibling);
  dialog.showModal();
});
