// Keeps the newest output and the line in sight, and the scrollback short.

import { onSignal, workspace } from "../socket.js";
import { input, onChange } from "./line.js";

const MOST_ENTRIES = 500;
const MOST_CHARACTERS = 500_000;
const pane = document.getElementById("console");
const entries = document.getElementById("entries");
let isFollowing = true;

export const scrollToEnd = () => pane.scrollTo(0, pane.scrollHeight);

onChange(() => {
  input.style.height = "auto";
  input.style.height = `${input.scrollHeight}px`;
  scrollToEnd();
});

onSignal("acknowledged", scrollToEnd);

// Every key costs a layout of the whole scrollback.
function trimScrollback() {
  let characters = 0;
  [...entries.children].reverse().forEach((entry, newer) => {
    if (newer >= MOST_ENTRIES || characters > MOST_CHARACTERS) entry.remove();
    else characters += entry.textContent.length;
  });
}

workspace.addEventListener("htmx:wsBeforeMessage", () => {
  isFollowing = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 40;
});

workspace.addEventListener("htmx:wsAfterMessage", () => {
  trimScrollback();
  if (isFollowing) pane.scrollTop = pane.scrollHeight;
});
