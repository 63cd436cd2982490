// The live board. Its timers count on between the server's messages.

import { duration } from "./duration.js";
import { onSignal, workspace } from "./socket.js";
import "./keep-focus.js";
import "./local-time.js";

let skewMs = 0;
let scrolled = [];

function tick() {
  const now = Date.now() + skewMs;
  for (const timer of document.querySelectorAll("[data-since]")) timer.textContent = duration(now - timer.dataset.since);
}

onSignal("now", ({ ms }) => (skewMs = ms - Date.now()));
workspace.addEventListener("htmx:wsAfterMessage", tick);
setInterval(tick, 1000);

// A group is redrawn whenever somebody enters or leaves it, which would rewind its list of names.
workspace.addEventListener("htmx:wsBeforeMessage", () => {
  scrolled = [...document.querySelectorAll("#groups ul")].map((list) => [list.parentElement, list.scrollTop]);
});
workspace.addEventListener("htmx:wsAfterMessage", () => {
  for (const [group, top] of scrolled) if (top) group.querySelector("ul")?.scrollTo({ top });
});
