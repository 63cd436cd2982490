// The board's timers, which count on between the server's messages.

import { duration } from "./duration.js";
import { onSignal, workspace } from "./socket.js";
import "./keep-focus.js";
import "./local-time.js";

let skewMs = 0;

function tick() {
  const now = Date.now() + skewMs;
  for (const timer of document.querySelectorAll("[data-since]")) timer.textContent = duration(now - timer.dataset.since);
}

onSignal("now", ({ ms }) => (skewMs = ms - Date.now()));
workspace.addEventListener("htmx:wsAfterMessage", tick);
setInterval(tick, 1000);
