// Save an edit, and then show the recording as the server has it, with no reload.

import { markHits } from "./hits.js";
import { post } from "./requests.js";
import { addressAt, current, endOf, indexAt, page, readWords, show, startOf, words } from "./transcript.js";

const PARTS = ["title", "h1", "#provenance", "#estimate", "#stories-shown", "#history", "#voices", ".stories", ".timeline svg", "aside p:has([href*='format='])"];
const NOTICE_MS = 6000;
const CONTEXT = 3;
let drawing = Promise.resolve();
let fading = 0;

// So many words from the first chosen, with their neighbours. By these the server finds the place after a rescore.
export function anchorOf(chosen, count = chosen.length) {
  const rows = (from, to) => words.slice(Math.max(from, 0), to).map((word) => [word.textContent, startOf(word), endOf(word)]);
  const first = words.indexOf(chosen[0]);
  const last = first + count;
  const [start, end] = [startOf(chosen[0]), count ? endOf(chosen.at(-1)) : startOf(chosen[0])];
  return { before: rows(first - CONTEXT, first), words: rows(first, last), after: rows(last, last + CONTEXT), start, end };
}

export function announce(text) {
  const notice = document.querySelector("#saved");
  if (!notice) return;
  notice.textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (notice.textContent = ""), NOTICE_MS);
}

// Resolves to the server's answer. `whenSaved` runs just before the page is drawn again.
export async function saveEdit(address, fields, whenSaved = () => {}) {
  const answer = await post(address, fields);
  if (answer.status !== 200) return answer;
  whenSaved();
  const isDrawn = await redraw();
  announce(isDrawn ? answer.message : "Saved, but the page is out of date. Reload it.");
  return answer;
}

// Resolves to whether it worked. One at a time, so that an older page never replaces a newer.
export const redraw = () => (drawing = drawing.then(draw).then(() => true, () => false));

// Back can bring up the page as it was left, from before an edit on another.
addEventListener("pageshow", (event) => event.persisted && redraw());

async function draw() {
  const time = current ? startOf(current) : 0;
  // A story's page shows the story that has the current word.
  const response = await fetch(page.dataset.storyEnd ? addressAt(time) : location.href);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const { dataset } = fresh.querySelector("[data-recording]");
  // A page with no words has none of the controls.
  if (!words.length || !fresh.querySelector("[data-start]")) return location.reload();
  const focused = document.activeElement;
  const editors = [...page.querySelectorAll(".editor")];
  const restoreScroll = holdScroll();
  for (const part of PARTS) {
    document.querySelector(part)?.replaceChildren(...(fresh.querySelector(part)?.childNodes ?? []));
  }
  Object.assign(page.dataset, dataset);
  readWords();
  markHits();
  show(time, false);
  // What is being typed must not be lost.
  for (const editor of editors) editor.dispatchEvent(new Event("displaced"));
  if (focused.isConnected) focused.focus({ preventScroll: true });
  restoreScroll();
  // Stories take their true height only once they have been painted.
  requestAnimationFrame(() => requestAnimationFrame(restoreScroll));
}

// The browser loses its place when the words are replaced. Returns a function that finds it again.
function holdScroll() {
  const topOf = (element) => element.getBoundingClientRect().top;
  const list = document.querySelector("#history");
  const isAtHistory = list.open && topOf(list) < innerHeight;
  const section = [...page.querySelectorAll("section")].find((one) => one.getBoundingClientRect().bottom > 0);
  const word = [...(section?.querySelectorAll("[data-start]") ?? [])].find((one) => topOf(one) > 0);
  if (!isAtHistory && !word) return () => {};
  const top = topOf(isAtHistory ? list : word);
  return () => scrollBy(0, topOf(isAtHistory ? list : words[indexAt(startOf(word))]) - top);
}

// Have a dialog's form save in place. After a conflict it stays open, with what was typed.
export function saveFrom(dialog, whenRefused = () => {}) {
  const form = dialog.querySelector("form");
  const alert = form.querySelector("[role=alert]");
  let opener = "";
  document.addEventListener("click", ({ target }) => {
    const { story, from, speaker } = target.dataset;
    if (story || speaker) opener = story ? `[data-story][data-from="${from}"]` : `[data-speaker="${speaker}"]`;
  });
  dialog.addEventListener("close", () => (alert.textContent = ""));
  form.addEventListener("submit", async (event) => {
    if (event.submitter?.formMethod === "dialog") return;
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    // A field named "action" hides the form's own property.
    const answer = await saveEdit(form.getAttribute("action"), new FormData(form, event.submitter), () => dialog.close());
    form.ariaBusy = null;
    if (answer.status === 200) {
      const near = page.querySelector(opener) ?? current?.closest("section").querySelector("[data-story]");
      return near?.focus({ preventScroll: true });
    }
    await redraw();
    if (answer.field) form.elements[answer.field].value = answer.now;
    alert.textContent = `Nothing was saved. ${answer.error}${answer.field ? " Save again to put yours in its place." : ""}`;
    whenRefused(answer);
  });
}
