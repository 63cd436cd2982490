// Choosing what the diagram shows, and the cluster's clock.

import { duration } from "./duration.js";
import { focus, look } from "./focus.js";
import { onClick, onSignal, workspace } from "./socket.js";

const clock = document.getElementById("clock");
let time = { elapsed_ms: 0, running: false, at: 0 };

function markSelection() {
  document.querySelector(".scene .selected")?.classList.remove("selected");
  document.querySelector(`.scene [data-uid="${focus.uid}"]`)?.classList.add("selected");
}

onClick("[data-uid]", (element) => {
  look({ uid: element.dataset.uid });
  document.getElementById("inspector").scrollTop = 0;
  markSelection();
});

document.getElementById("namespace").addEventListener("change", (event) => look({ namespace: event.target.value }));
document.getElementById("group-by").addEventListener("change", (event) => look({ group_by: event.target.value }));
workspace.addEventListener("htmx:wsAfterMessage", markSelection);

function showTime() {
  clock.textContent = duration(time.elapsed_ms + (time.running ? performance.now() - time.at : 0));
}

onSignal("clock", (reading) => {
  time = { ...reading, at: performance.now() };
  showTime();
});
setInterval(showTime, 250);
