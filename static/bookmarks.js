// Any [data-bookmark] button asks which list to add its story to.

import { post } from "./requests.js";

const dialog = document.querySelector("#bookmarking");
const form = dialog?.querySelector("form");
let pressed = null;

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-bookmark]")) return;
  pressed = target;
  form.elements.recording.value = target.dataset.bookmark;
  form.elements.time.value = target.dataset.at;
  form.elements.whole_story.value = "wholeStory" in target.dataset;
  dialog.showModal();
});

form?.addEventListener("submit", async (event) => {
  if (event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  const fields = new FormData(form);
  fields.set("list", fields.get("list").trim() || form.elements.list.placeholder);
  const { list, error = "" } = await post(form.action, fields);
  form.querySelector("[role=alert]").textContent = error;
  if (error) return;
  pressed.textContent = `Bookmarked in ${list}`;
  dialog.close();
});
