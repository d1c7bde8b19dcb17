// Keep the page's [data-live] part in step with its jobs.
// Progress is patched in place; when a job changes state, the server draws the part again.

const FORBIDDEN = 4403;
const [SHORTEST_WAIT, LONGEST_WAIT] = [2000, 60_000];

const live = document.querySelector("[data-live]");
let redrawing = Promise.resolve();
let isRedrawQueued = false;

export function redraw() {
  if ("reload" in live.dataset) return location.reload();
  // Ticks and half-typed text would be lost.
  if (live.querySelector("[name=recording]:checked") || live.querySelector("input:focus")) return setTimeout(redraw, 2000);
  if (isRedrawQueued) return;
  isRedrawQueued = true;
  redrawing = redrawing.then(fetchLivePart).catch(console.error);
}

async function fetchLivePart() {
  isRedrawQueued = false;
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  live.replaceChildren(...page.querySelector("[data-live]").childNodes);
  live.dispatchEvent(new Event("redrawn", { bubbles: true }));
}

// Returns false if the job is in another state than is shown.
export function patch(shown, job) {
  if (shown.dataset.state !== job.state) return false;
  shown.querySelector("span").textContent = job.status;
  // Without a value, the bar shows that work goes on.
  if (job.progress) shown.querySelector("progress")?.setAttribute("value", job.progress);
  return true;
}

function applyToLivePart(job, isNews) {
  const shown = live.querySelector(`[data-job="${job.id}"]`);
  if (shown ? !patch(shown, job) : isNews && !job.is_quiet && !("reload" in live.dataset)) redraw();
}

// Calls `apply` with the newest jobs at this address, and then with each that changes.
export function follow(address, apply, wait = SHORTEST_WAIT) {
  const connect = (next) => follow(address, apply, next);
  const socket = new WebSocket(location.origin.replace(/^http/, "ws") + address);
  const states = new Map();
  let isFirst = true;
  socket.addEventListener("message", ({ data }) => {
    for (const job of JSON.parse(data).jobs) {
      apply(job, !isFirst && states.get(job.id) !== job.state);
      states.set(job.id, job.state);
    }
    isFirst = false;
  });
  socket.addEventListener("close", ({ code }) => {
    // Even a socket that lost its right is worth one try: a new password gives the page a new session.
    if (!isFirst) setTimeout(connect, SHORTEST_WAIT);
    // Its reader may log in again in another tab.
    else if (code === FORBIDDEN) addEventListener("focus", () => connect(), { once: true });
    else setTimeout(connect, wait, Math.min(2 * wait, LONGEST_WAIT));
  });
}

if (live) follow(live.dataset.live, applyToLivePart);
