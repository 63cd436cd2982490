// The cluster's clock, which runs on between the server's readings.

import { duration } from "./duration.js";
import { onSignal } from "./socket.js";

const clock = document.getElementById("clock");
let reading = { elapsed_ms: 0, running: false, at: 0, timeline: null };
let shownMs = 0;

function showTime() {
  shownMs = Math.max(shownMs, reading.elapsed_ms + (reading.running ? performance.now() - reading.at : 0));
  clock.textContent = duration(shownMs);
}

// Having run ahead of a slow cluster, it waits. It goes back only with an input such as Undo, or in a replay.
onSignal("clock", (next) => {
  if (next.timeline == null || next.timeline !== reading.timeline) shownMs = 0;
  reading = { ...next, at: performance.now() };
  showTime();
});
onSignal("disconnected", () => (reading.running = false));
setInterval(showTime, 250);
