// Split, merge, move, rename and label the story that is being read.

export function offerStoryEdits(currentWord) {
  const dialog = document.querySelector("#story-edit");
  const fields = dialog.querySelector("form").elements;
  for (const button of document.querySelectorAll("[data-story]")) {
    button.addEventListener("click", () => {
      const word = currentWord();
      const quoted = [word, word.nextElementSibling, word.nextElementSibling?.nextElementSibling];
      const isFirst = "first" in button.dataset;
      const section = button.closest("section");
      const isOpening = word.closest("section").querySelector("[data-start]") === word;
      const isInside = section.contains(word) && !isOpening;
      const isBefore = section.previousElementSibling?.contains(word) && !isOpening;
      fields.kind.value = button.dataset.kind;
      fields.story.value = button.dataset.story;
      fields.title.value = button.dataset.title;
      fields.at.value = word.dataset.start;
      dialog.querySelector("q").textContent = quoted.map((one) => one?.textContent ?? "").join(" ");
      dialog.querySelector('[value="split"]').disabled = !isInside;
      dialog.querySelector('[value="move"]').disabled = isFirst || !(isInside || isBefore);
      dialog.querySelector('[value="merge"]').disabled = isFirst;
      dialog.showModal();
    });
  }
}
