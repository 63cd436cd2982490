// The half-typed line outlives its page. Each page keeps its own, and a new one takes over that of a page that is gone.

import { storageKey } from "../kept.js";
import { markUnsaved } from "../socket.js";
import { input, onChange, setLine } from "./line.js";
import { hiddenLine, restoreHiddenLine } from "./recall.js";

const PREFIX = storageKey("line:");
const ROLL_CALL_MS = 1000;
const key = PREFIX + crypto.getRandomValues(new BigUint64Array(1));
const pages = new BroadcastChannel(PREFIX);
const present = new Set([key]);
let hasLeft = false;
let isTouched = input.value !== "";

function keep() {
  const line = { text: input.value, cursor: input.selectionStart, hidden: hiddenLine(), stamp: Date.now(), hasLeft };
  try {
    if (line.text || line.hidden) localStorage.setItem(key, JSON.stringify(line));
    else localStorage.removeItem(key);
    markUnsaved("line", false);
  } catch {
    // The storage is full. An older line must not come back in this one's place.
    localStorage.removeItem(key);
    markUnsaved("line", true);
  }
}

function takeOver(isGone) {
  const lines = Object.keys(localStorage)
    .filter((other) => other.startsWith(PREFIX))
    .map((other) => ({ ...JSON.parse(localStorage[other]), key: other }));
  const [newest] = lines.filter(isGone).sort((a, b) => b.stamp - a.stamp);
  if (!newest || isTouched) return;
  localStorage.removeItem(newest.key);
  restoreHiddenLine(newest.hidden);
  setLine(newest.text.slice(0, newest.cursor), newest.text.slice(newest.cursor));
}

onChange(() => {
  isTouched = true;
  keep();
});

addEventListener("pagehide", () => {
  hasLeft = true;
  if (key in localStorage) keep();
});

addEventListener("pageshow", () => {
  hasLeft = false;
  keep();
});

// A duplicate of this tab, or a page that found it asleep, has taken the line over. Both have it now.
addEventListener("storage", (event) => event.key === key && !hasLeft && keep());

pages.onmessage = ({ data }) => (data ? present.add(data) : pages.postMessage(key));

export function restoreLine() {
  const earlierInThisTab = sessionStorage.getItem(PREFIX);
  sessionStorage.setItem(PREFIX, key);
  takeOver((line) => line.key === earlierInThisTab);
  takeOver((line) => line.hasLeft);
  // A page that crashed, or that a phone has dropped, could not say that it left.
  pages.postMessage(null);
  setTimeout(() => takeOver((line) => !present.has(line.key)), ROLL_CALL_MS);
}
