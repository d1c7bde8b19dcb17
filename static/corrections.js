// Correct the selected words or, with none selected, the sentence that is playing.

const SENTENCE_END = /[.?!。]\W*$/;
const MOST_WORDS = 200;

function sentenceAround(words, word) {
  const at = words.indexOf(word);
  const endsSentence = (one) => SENTENCE_END.test(one.textContent);
  const before = words.slice(Math.max(at - MOST_WORDS / 2, 0), at);
  const after = words.slice(at, at + MOST_WORDS / 2);
  return [
    ...before.slice(before.findLastIndex(endsSentence) + 1),
    ...after.slice(0, after.findIndex(endsSentence) + 1 || after.length),
  ];
}

export function offerCorrections(words, playingWord) {
  const dialog = document.querySelector("#correction");
  const fields = dialog.querySelector("form").elements;
  document.querySelector("#correct").addEventListener("click", () => {
    const selection = getSelection();
    const selected = selection.isCollapsed ? [] : words.filter((word) => selection.containsNode(word, true));
    const chosen = selected.length ? selected.slice(0, MOST_WORDS) : sentenceAround(words, playingWord());
    fields.start.value = chosen[0].dataset.start;
    fields.end.value = chosen.at(-1).dataset.end;
    fields.text.value = chosen.map((word) => word.textContent).join(" ");
    dialog.showModal();
  });
}
