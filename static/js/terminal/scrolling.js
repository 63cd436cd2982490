// Keeps the newest output and the line in sight, and the scrollback short.

import { onSignal, workspace } from "../socket.js";
import { input, onChange } from "./line.js";
import { active, paneOf, panes } from "./list.js";

const MOST_ENTRIES = 500;
const MOST_CHARACTERS = 500_000;
/** Where the learner has scrolled back to. A pane that is not in here follows its newest output. */
const places = new Map();
const lastTops = new Map();

// Only scrolling up ends the following. A pane that is resized or wraps anew is not at its end for a moment either.
function notePlace(pane) {
  if (pane.hidden || !pane.clientHeight) return;
  if (pane.scrollHeight - pane.scrollTop - pane.clientHeight < 40) places.delete(pane);
  else if (places.has(pane) || pane.scrollTop < lastTops.get(pane)) places.set(pane, pane.scrollTop);
  lastTops.set(pane, pane.scrollTop);
}

function follow(pane) {
  if (pane.hidden || places.has(pane)) return;
  pane.scrollTop = pane.scrollHeight;
  lastTops.set(pane, pane.scrollTop);
}

export function scrollToEnd() {
  const pane = paneOf(active);
  places.delete(pane);
  pane.scrollLeft = 0;
  follow(pane);
}

/** Each comes back where it was, or at its newest output if it was there. */
export function showPanes(shown) {
  for (const pane of panes.filter((it) => it.hidden === shown.includes(it))) {
    pane.hidden = !pane.hidden;
    if (places.has(pane)) pane.scrollTop = places.get(pane);
    follow(pane);
  }
}

for (const pane of panes) {
  pane.addEventListener("scroll", () => notePlace(pane));
  new ResizeObserver(() => follow(pane)).observe(pane);
}

onChange(({ isSwitch }) => {
  input.style.height = "auto";
  input.style.height = `${input.scrollHeight}px`;
  if (isSwitch) follow(paneOf(active));
  else scrollToEnd();
});

onSignal("acknowledged", scrollToEnd);

// Every key costs a layout of the whole scrollback.
function trimScrollback(pane) {
  let characters = 0;
  [...pane.querySelector(".entries").children].reverse().forEach((entry, newer) => {
    if (newer >= MOST_ENTRIES || characters > MOST_CHARACTERS) entry.remove();
    else characters += entry.textContent.length;
  });
}

workspace.addEventListener("htmx:wsBeforeMessage", () => panes.forEach(notePlace));

workspace.addEventListener("htmx:wsAfterMessage", () => {
  panes.forEach(trimScrollback);
  panes.forEach(follow);
});
