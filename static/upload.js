// Upload files one at a time, each with its own progress and its own error.

import { redraw } from "./progress.js";

const form = document.querySelector("#upload");
let queue = Promise.resolve();
let unfinished = 0;

// Resolves to the reasons why the file was not taken. Only XMLHttpRequest reports upload progress.
function send(file, bar) {
  const largest = Number(form.dataset.largest);
  if (file.size > largest) return [`${file.name}: an upload may be at most ${largest / 1e9} GB.`];
  const body = new FormData(form);
  body.set("uploads", file);
  const request = new XMLHttpRequest();
  request.open("POST", form.action);
  request.setRequestHeader("Accept", "application/json");
  request.responseType = "json";
  request.upload.addEventListener("progress", ({ loaded, total }) => (bar.value = loaded / total));
  request.send(body);
  const lost = [`${file.name} did not arrive. Reload the page and try again.`];
  return new Promise((resolve) => {
    request.addEventListener("loadend", () => resolve(request.response?.errors ?? lost));
  });
}

function add(files) {
  for (const file of files) {
    const item = form.querySelector("ul").appendChild(document.createElement("li"));
    const bar = Object.assign(document.createElement("progress"), { value: 0, ariaLabel: "Upload" });
    item.className = "job";
    item.append(bar, `Uploading ${file.name}`);
    unfinished += 1;
    queue = queue.then(async () => {
      const errors = await send(file, bar);
      unfinished -= 1;
      if (errors.length) Object.assign(item, { className: "fault", textContent: errors.join(" ") });
      else item.remove();
      redraw();
    });
  }
}

if (form) {
  form.elements.uploads.addEventListener("change", ({ target }) => {
    add([...target.files]);
    target.value = "";
  });
  form.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("over");
  });
  form.addEventListener("dragleave", () => form.classList.remove("over"));
  form.addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("over");
    add([...event.dataTransfer.files]);
  });
  addEventListener("beforeunload", (event) => unfinished && event.preventDefault());
}
