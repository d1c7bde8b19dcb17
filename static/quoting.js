// A quotation, a link or a clip of the chosen words.

import { save } from "./corrections.js";
import { boundsOf, quotationOf } from "./cuts.js";
import { playFrom } from "./player.js";
import { chosenWords, indexAt, page, stretchOf, words } from "./transcript.js";

const dialog = document.querySelector("#quotation");
const fields = dialog?.querySelector("form").elements;
const say = (text) => (dialog.querySelector("[role=status]").textContent = text);
let chosen = [];
let quotation = {};

async function quote() {
  const stretch = new URLSearchParams(stretchOf(chosen));
  quotation = await quotationOf(chosen);
  fields.citation.value = quotation.citation ?? "";
  fields.vouch.disabled = quotation.is_checked ?? true;
  for (const link of dialog.querySelectorAll("[data-clip]")) {
    link.href = `${page.dataset.recording}clip/?${stretch}&format=${link.dataset.clip}`;
  }
  say(quotation.error ?? "");
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    say("Copied.");
  } catch {
    // Browsers offer the clipboard only over HTTPS and on this machine.
    const from = fields.citation.value.lastIndexOf(text);
    fields.citation.focus();
    fields.citation.setSelectionRange(from, from + text.length);
    say("Press Ctrl+C or ⌘C to copy it.");
  }
}

if (dialog) {
  document.querySelector("#quote").addEventListener("click", async () => {
    chosen = chosenWords();
    await quote();
    dialog.showModal();
    fields.copy.focus();
  });
  fields.copy.addEventListener("click", () => copy(quotation.citation));
  fields.link.addEventListener("click", () => copy(quotation.link));
  fields.hear?.addEventListener("click", () => {
    const bounds = boundsOf(chosen, quotation);
    playFrom(bounds.start, bounds);
  });
  fields.vouch.addEventListener("click", async () => {
    const { start, end } = stretchOf(chosen);
    const { text } = quotation;
    const answer = await save(chosen, { was: text, text, checked: true });
    if (answer.status === 200) chosen = words.slice(indexAt(start), indexAt(end - 0.04) + 1);
    await quote();
    if (answer.status !== 200) say(answer.error ?? "Meanwhile these words were changed. Check them again.");
    else if (!quotation.is_checked) say("Meanwhile some of these words were changed. Check them too.");
    else if (quotation.text !== text) say("Meanwhile someone corrected these words. This is how they read now.");
  });
}
