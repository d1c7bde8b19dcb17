// Ask for a story at the best quality, and bring its new words in while the player goes on.

import { follow, patch } from "./progress.js";
import { announce, redraw, saveEdit } from "./saving.js";

const stories = document.querySelector("#stories-shown");
let isFollowing = false;

async function apply(job) {
  const shown = stories.querySelector(`[data-job="${job.id}"]`);
  if (!shown || patch(shown, job)) return;
  if ((await redraw()) && job.state === "done") announce("The story has its new words.");
}

function followJobs() {
  if (isFollowing || !stories.querySelector("[data-job]")) return;
  isFollowing = true;
  follow(stories.dataset.progress, apply);
}

stories.addEventListener("submit", async (event) => {
  const form = event.target.closest("form.best");
  if (!form) return;
  event.preventDefault();
  const { error } = await saveEdit(form.action, new FormData(form));
  if (error) form.querySelector("[role=alert]").textContent = error;
});
// After any edit, the page may show a request that someone else has made.
new MutationObserver(followJobs).observe(stories, { childList: true });
followJobs();
