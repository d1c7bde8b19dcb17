// Upload files one at a time, in slices. After a lost connection, or a drop of the same files later,
// each goes on from where the server has it.

import { redraw } from "./progress.js";
import { ask } from "./requests.js";

const SLICE = 8 * 2 ** 20;
const LONGEST_PAUSE = 15_000;
const CLUTTER = /(^|\/)(\.[^/]|~\$|__MACOSX\/|thumbs\.db$|desktop\.ini$)/i;
const form = document.querySelector("#upload");
const status = form?.querySelector("[role=status]");
const waiting = [];
let [sentBytes, allBytes, isSending] = [0, 0, false];

function tell(text, bytes = 0) {
  status.hidden = !text;
  status.querySelector("span").textContent = text;
  status.querySelector("progress").value = (sentBytes + bytes) / (allBytes || 1);
}

// Asks again for as long as the server cannot be reached.
async function patiently(address, options) {
  for (let pause = 500; ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
    const answer = await ask(address, options);
    if (![0, 502, 503, 504].includes(answer.status)) return answer;
    status.querySelector("span").textContent = "The connection is lost. The upload goes on when it is back.";
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

// Resolves to the reason why the file was not sent, if it was not.
async function send({ file, name, isBackfill, comesWith = "" }) {
  if (!file.size) return "the file is empty";
  const about = { collection: form.dataset.collection, name, size: file.size, stamp: `${file.lastModified}`, is_backfill: isBackfill, comes_with: comesWith };
  let upload = await patiently(form.dataset.api, { method: "POST", body: new URLSearchParams(about) });
  while (upload.state === "receiving") {
    tell(`Uploading ${name}${waiting.length ? `, and ${waiting.length} more` : ""}`, upload.received);
    const body = await file.slice(upload.received, upload.received + SLICE).arrayBuffer();
    upload = await patiently(`${form.dataset.api}${upload.id}/slice/?offset=${upload.received}`, { method: "PUT", body });
  }
  return upload.id ? null : (upload.detail ?? upload.error ?? "the server refused it");
}

// Captions go just before their recording and name it, since an older one may have the same name.
// Captions that have none here go last, and a script after timed ones.
function inOrder(files) {
  const bare = (name) => name.toLowerCase().replace(/\.[^./]*$/, "");
  const suffixOf = ({ name }) => name.toLowerCase().slice(bare(name).length);
  const isCaptions = (one) => form.dataset.captions.split(" ").includes(suffixOf(one));
  const others = files.filter((one) => !isCaptions(one));
  const media = others.filter((one) => !form.dataset.notMedia.split(" ").includes(suffixOf(one)));
  const byName = new Map(media.flatMap((one) => [[bare(one.name), one], [one.name.toLowerCase(), one]]));
  const captions = new Map([...others, undefined].map((one) => [one, []]));
  for (const one of files.filter(isCaptions).sort((a, b) => (suffixOf(a) === ".txt") - (suffixOf(b) === ".txt"))) {
    const partner = byName.get(bare(one.name)) ?? byName.get(bare(bare(one.name)));
    captions.get(partner).push({ ...one, comesWith: partner?.name });
  }
  return [...captions].flatMap(([one, own]) => (one ? [...own, one] : own));
}

async function add(files) {
  const wanted = inOrder(files.filter(({ name }) => !CLUTTER.test(name)));
  waiting.push(...wanted.map((one) => ({ ...one, isBackfill: wanted.length > form.dataset.few })));
  allBytes += wanted.reduce((sum, { file }) => sum + file.size, 0);
  if (isSending) return;
  isSending = true;
  for (let next = waiting.shift(); next; next = waiting.shift()) {
    const fault = await send(next).catch(() => "the file could not be read, or changed meanwhile");
    if (fault) form.querySelector("ul").append(Object.assign(document.createElement("li"), { className: "fault", textContent: `${next.name}: ${fault}` }));
    sentBytes += next.file.size;
    redraw();
  }
  [sentBytes, allBytes, isSending] = [0, 0, false];
  tell("");
}

async function filesIn(entry) {
  const answerOf = (call) => new Promise(call);
  if (entry.isFile) return [{ file: await answerOf(entry.file.bind(entry)), name: entry.fullPath.slice(1) }];
  const [reader, files] = [entry.createReader(), []];
  // A folder is listed a hundred entries at a time.
  for (let some; (some = await answerOf(reader.readEntries.bind(reader))).length; ) {
    for (const inner of some) files.push(...(await filesIn(inner)));
  }
  return files;
}

if (form) {
  form.addEventListener("change", ({ target }) => {
    add([...target.files].map((file) => ({ file, name: file.webkitRelativePath || file.name })));
    target.value = "";
  });
  form.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("over");
  });
  form.addEventListener("dragleave", () => form.classList.remove("over"));
  form.addEventListener("drop", async (event) => {
    event.preventDefault();
    form.classList.remove("over");
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? filesIn(entry) : [{ file, name: file.name }];
    });
    add((await Promise.all(dropped)).flat());
  });
  addEventListener("beforeunload", (event) => isSending && event.preventDefault());
}
