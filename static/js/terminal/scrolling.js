// Keeps the newest output and the line in sight, and the scrollback short.

import { onSignal, workspace } from "../socket.js";
import { input, onChange } from "./line.js";
import { active, paneOf, panes } from "./list.js";

const MOST_ENTRIES = 500;
const MOST_CHARACTERS = 500_000;
/** How far each pane was scrolled when it was hidden. */
const places = new Map();
let following = [];

const placeOf = (pane) => (pane.scrollHeight - pane.scrollTop - pane.clientHeight < 40 ? Infinity : pane.scrollTop);
export const scrollToEnd = (pane = paneOf(active)) => pane.scrollTo(0, pane.scrollHeight);

/** Each comes back where it was, or at its newest output if it was there. */
export function showPanes(shown) {
  if (panes.every((pane) => pane.hidden !== shown.includes(pane))) return;
  for (const pane of panes) if (!pane.hidden) places.set(pane, placeOf(pane));
  for (const pane of panes) pane.hidden = !shown.includes(pane);
  for (const pane of shown) pane.scrollTop = Math.min(places.get(pane) ?? Infinity, pane.scrollHeight);
}

onChange(({ isSwitch }) => {
  const place = isSwitch ? placeOf(paneOf(active)) : Infinity;
  input.style.height = "auto";
  input.style.height = `${input.scrollHeight}px`;
  if (place === Infinity) scrollToEnd();
});

onSignal("acknowledged", () => scrollToEnd());

// Every key costs a layout of the whole scrollback.
function trimScrollback(pane) {
  let characters = 0;
  [...pane.querySelector(".entries").children].reverse().forEach((entry, newer) => {
    if (newer >= MOST_ENTRIES || characters > MOST_CHARACTERS) entry.remove();
    else characters += entry.textContent.length;
  });
}

workspace.addEventListener("htmx:wsBeforeMessage", () => {
  following = panes.filter((pane) => !pane.hidden && placeOf(pane) === Infinity);
});

workspace.addEventListener("htmx:wsAfterMessage", () => {
  panes.forEach(trimScrollback);
  for (const pane of following) scrollToEnd(pane);
});
