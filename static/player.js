// Where the player stops: at the end of a quotation or a gap, and on a story's page at the story's.

export const player = document.querySelector("#player");

// A player rounds its times.
const ROUNDING = 0.01;
// A story's first word may be played with this much before it.
const LEAD_IN = 0.5;
// Each is { start, end } of the sound, with the times of its { first, last } words.
let story = null;
let stretch = null;
let timer = null;

const isAtEnd = ({ end }) => player.currentTime >= end - ROUNDING;
const keptTo = (bounds, time) => (bounds ? Math.min(Math.max(time, bounds.first), bounds.last) : time);

// The player's time, kept to the words that are being played, and to the story that is shown.
export const position = () => keptTo(story, keptTo(stretch, player.currentTime));

export const currentStretch = () => stretch;

// Stop once at the end of these bounds, unless the player is moved out of them. Null for none.
export function setStretch(bounds) {
  stretch = bounds;
  stopWhenDue();
}

export function setStory(bounds) {
  story = bounds;
  stopWhenDue();
}

export function playFrom(time, bounds = null) {
  player.currentTime = Math.max(time, 0);
  // Rejected when it is paused again before it has begun.
  player.play().catch(() => {});
  setStretch(bounds);
}

// By a timer: "timeupdate" comes four times a second, and a hidden tab draws no frames.
function stopWhenDue() {
  clearTimeout(timer);
  const bounds = stretch ?? story;
  if (!bounds || player.paused) return;
  if (isAtEnd(bounds)) return player.pause();
  const seconds = (bounds.end - player.currentTime) / player.playbackRate;
  timer = setTimeout(stopWhenDue, Math.min(seconds, 1) * 1000);
}

function keepWithinBounds() {
  const time = player.currentTime;
  if (stretch && (time < stretch.start - ROUNDING || time > stretch.end + ROUNDING)) stretch = null;
  if (story && !stretch) {
    if (time < story.first - LEAD_IN - ROUNDING) player.currentTime = Math.max(story.start, story.first - LEAD_IN);
    if (time > story.end + ROUNDING) player.currentTime = story.end;
  }
  stopWhenDue();
}

// After a quotation, play goes on. After a story, it starts the story again.
function goOn() {
  if (stretch && isAtEnd(stretch)) stretch = null;
  if (story && !stretch && isAtEnd(story)) player.currentTime = story.start;
  keepWithinBounds();
}

player?.addEventListener("play", goOn);
player?.addEventListener("seeking", keepWithinBounds);
player?.addEventListener("ratechange", stopWhenDue);
