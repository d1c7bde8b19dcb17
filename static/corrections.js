// Correct the chosen words where they stand.

import { markHits } from "./hits.js";
import { post } from "./requests.js";
import { chosenWords, hear, page, readWords, show, stretchOf, textOf } from "./transcript.js";

const MOST_WORDS = 400;

// Resolves to the server's answer. If that is a success, the words on the page are replaced.
export async function save(chosen, fields) {
  const answer = await post(`${page.dataset.recording}corrections/`, { ...stretchOf(chosen), ...fields });
  if (answer.status !== 200) return answer;
  const fresh = Object.assign(document.createElement("template"), { innerHTML: answer.html }).content;
  for (const word of fresh.querySelectorAll("span")) {
    const place = chosen.findLast((old) => Number(old.dataset.start) <= Number(word.dataset.start)) ?? chosen[0];
    place.before(word, " ");
  }
  for (const word of chosen) word.remove();
  readWords();
  markHits();
  show(stretchOf(chosen).start, false);
  return answer;
}

function openEditor() {
  const open = page.querySelector(".editor");
  if (open) return open.elements.text.focus();
  const every = chosenWords();
  const chosen = every.filter((word) => word.closest("section") === every[0].closest("section")).slice(0, MOST_WORDS);
  const form = document.querySelector("#correction").content.firstElementChild.cloneNode(true);
  const { text, checked } = form.elements;
  let was = (text.value = textOf(chosen));
  const close = () => {
    form.remove();
    for (const word of chosen) word.hidden = false;
    document.querySelector("#correct").focus();
  };
  form.addEventListener("reset", close);
  form.elements.hear?.addEventListener("click", () => hear(chosen));
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close();
    if (event.key !== "Enter" || event.target !== text || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const answer = await save(chosen, { was, text: text.value, checked: checked.checked });
    if (answer.status === 200) return close();
    was = answer.now ?? was;
    form.querySelector("[role=alert]").textContent =
      answer.error ?? `Meanwhile these words were changed to “${was}”. Save again to put yours in their place.`;
  });
  for (const word of chosen) word.hidden = true;
  chosen.at(-1).after(form);
  text.focus();
}

document.querySelector("#correct")?.addEventListener("click", openEditor);
addEventListener("beforeunload", (event) => page.querySelector(".editor") && event.preventDefault());
