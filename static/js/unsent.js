// Commands that have been entered and have yet to run, listed above their terminal's prompt.

import { onSignal, terminalOf } from "./socket.js";
import { find, onListChange, paneOf, panes, terminals } from "./terminal/list.js";

// Most are answered sooner, and would only flicker.
const DELAY_MS = 400;
let returned = [];
let lines = [];
let isShown = false;
let timer = null;

function show() {
  timer = null;
  isShown = returned.length + lines.length > 0;
  for (const pane of panes) {
    const list = pane.querySelector(".unsent");
    const isOwn = (message) => paneOf(find(terminalOf(message)) ?? terminals[0]) === pane;
    const item = (className) => (message) => Object.assign(document.createElement("li"), { className, textContent: message.text });
    list.replaceChildren(...returned.filter(isOwn).map(item("bad")), ...lines.filter(isOwn).map(item("muted")));
    list.hidden = !list.children.length;
    if (!list.hidden) pane.scrollTop = pane.scrollHeight;
  }
}

onSignal("outbox", ({ waiting }) => {
  const before = lines;
  lines = waiting.filter(({ type }) => type === "line" || type === "aside");
  if (lines.length === before.length && lines.every((line, index) => line === before[index])) return;
  const usedAgain = lines.filter((line) => !before.includes(line)).map(terminalOf);
  returned = returned.filter((message) => !usedAgain.includes(find(terminalOf(message))?.id ?? ""));
  clearTimeout(timer);
  if (!isShown && lines.length) timer = setTimeout(show, DELAY_MS);
  else show();
});

onListChange(() => isShown && show());

// It stays on the screen until that terminal's next command, to be copied.
onSignal("returned", ({ message }) => message.type === "line" && returned.push(message));
