// Name a voice, and mark the times of a jingle or an advert.

import { saveFrom } from "./saving.js";
import { player } from "./transcript.js";

const dialog = document.querySelector("#voice");
const source = document.querySelector("#voice-said");
if (dialog) saveFrom(dialog);

source?.querySelector("button").addEventListener("click", () => {
  player.currentTime = Number(source.dataset.at);
  player.play();
});

document.addEventListener("click", ({ target }) => {
  if (target.dataset.now) target.form.elements[target.dataset.now].value = player.currentTime.toFixed(1);
  if (!target.dataset.speaker) return;
  const fields = dialog.querySelector("form").elements;
  fields.number.value = target.dataset.speaker;
  fields.name.value = fields.was.value = target.dataset.name;
  source.hidden = !target.dataset.said;
  source.querySelector("q").textContent = target.dataset.said ?? "";
  source.dataset.at = target.dataset.saidAt ?? "";
  dialog.showModal();
});
