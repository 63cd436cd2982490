// Commands that have been entered and have yet to run, listed above the prompt.

import { onSignal } from "./socket.js";

// Most are answered sooner, and would only flicker.
const DELAY_MS = 400;
const list = document.getElementById("unsent");
const pane = document.getElementById("console");
let returned = [];
let lines = [];
let timer = null;

function show() {
  timer = null;
  const item = (className) => (message) => Object.assign(document.createElement("li"), { className, textContent: message.text });
  list.replaceChildren(...returned.map(item("bad")), ...lines.map(item("muted")));
  list.hidden = !list.children.length;
  if (!list.hidden) pane.scrollTop = pane.scrollHeight;
}

onSignal("outbox", ({ waiting }) => {
  const before = lines;
  lines = waiting.filter(({ type }) => type === "line" || type === "aside");
  if (lines.length === before.length && lines.every((line, index) => line === before[index])) return;
  if (lines.some((line) => !before.includes(line))) returned = [];
  clearTimeout(timer);
  if (list.hidden && lines.length) timer = setTimeout(show, DELAY_MS);
  else show();
});

// It stays on the screen until the next command, to be copied.
onSignal("returned", ({ message }) => message.type === "line" && returned.push(message));
