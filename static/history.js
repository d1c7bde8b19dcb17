// Undo an edit from the history.

import { saveEdit } from "./saving.js";

const list = document.querySelector("#history");

// The rows move down after an undo, so a double click would undo another edit too.
list?.addEventListener("click", (event) => event.detail > 1 && event.target.name && event.preventDefault());
list?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { error } = await saveEdit(event.target.action, { edit: event.submitter.value });
  if (error) list.querySelector("[role=alert]").textContent = `Nothing was undone. ${error}`;
  // The first button now takes this back.
  else list.querySelector("button")?.focus({ preventScroll: true });
});
