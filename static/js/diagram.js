// What this tab looks at in the diagram, and the cluster's clock.

import { onClick, onSignal, send, workspace } from "./socket.js";

const namespace = document.getElementById("namespace");
const clock = document.getElementById("clock");
const focus = { type: "focus", namespace: "", uid: "" };
let time = { elapsed_ms: 0, running: false, at: 0 };

function markSelection() {
  document.querySelector("#nodes .selected")?.classList.remove("selected");
  document.querySelector(`#nodes [data-uid="${focus.uid}"]`)?.classList.add("selected");
}

onClick("[data-uid]", (element) => {
  focus.uid = element.dataset.uid;
  document.getElementById("inspector").scrollTop = 0;
  markSelection();
  send(focus);
});

namespace.addEventListener("change", () => {
  focus.namespace = namespace.value;
  send(focus);
});

workspace.addEventListener("htmx:wsOpen", () => (focus.uid || focus.namespace) && send(focus));

workspace.addEventListener("htmx:wsAfterMessage", markSelection);

function showTime() {
  const seconds = Math.floor((time.elapsed_ms + (time.running ? performance.now() - time.at : 0)) / 1000);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  clock.textContent = parts.slice(parts[0] ? 0 : 1).map((part) => String(part).padStart(2, "0")).join(":");
}

onSignal("clock", (reading) => {
  time = { ...reading, at: performance.now() };
  showTime();
});
setInterval(showTime, 250);
