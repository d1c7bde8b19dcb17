// Play a name's few seconds each time. A browser keeps to "#t=start,end" only the first time.

const players = document.querySelectorAll("main audio");

for (const player of players) {
  const [start, end] = new URL(player.src).hash.slice("#t=".length).split(",").map(Number);
  player.addEventListener("play", () => {
    for (const other of players) if (other !== player) other.pause();
    if (player.currentTime >= end || player.currentTime < start) player.currentTime = start;
  });
  player.addEventListener("timeupdate", () => player.currentTime >= end && player.pause());
}
