// The terminals' half-typed lines outlive their page. Each page keeps its own, and a new one takes over those of a page
// that is gone.

import { storageKey } from "../kept.js";
import { command, markUnsaved, onSignal } from "../socket.js";
import { input, onChange, setLine } from "./line.js";
import { active, find, onEnter, onLeave } from "./list.js";
import { hiddenLine, restoreHiddenLine, startAfresh } from "./recall.js";

const PREFIX = storageKey("line:");
const ROLL_CALL_MS = 1000;
const key = PREFIX + crypto.getRandomValues(new BigUint64Array(1));
const pages = new BroadcastChannel(PREFIX);
const present = new Set([key]);
const EMPTY = { text: "", cursor: 0, hidden: "" };
/** The lines of the terminals that are not the active one, by id. */
const drafts = new Map();
let isListed = false;
let hasLeft = false;
let isTouched = input.value !== "";

const typed = () => ({ text: input.value, cursor: input.selectionStart, hidden: hiddenLine() });
export const draftOf = (id) => (id === active.id ? input.value : (drafts.get(id) ?? EMPTY).text);

export function forgetDraft(id) {
  drafts.delete(id);
  if (id === active.id) startAfresh();
  keep();
}

function showDraft() {
  const { text, cursor } = drafts.get(active.id) ?? EMPTY;
  drafts.delete(active.id);
  setLine(text.slice(0, cursor), text.slice(cursor), { isSwitch: true });
}

// Reset or another tab has closed its terminal. The server prints it in the first, where it can be copied.
function handBackDrafts() {
  for (const [terminal, { text, hidden }] of isListed ? drafts : []) {
    if (find(terminal)) continue;
    forgetDraft(terminal);
    for (const line of [hidden, text].filter(Boolean)) command({ type: "interrupt", terminal, typed: line.slice(0, 10_000) });
  }
}

function keep() {
  const lines = [...drafts, [active.id, typed()]].filter(([, { text, hidden }]) => text || hidden);
  const { "": first = EMPTY, ...others } = Object.fromEntries(lines);
  try {
    if (lines.length) localStorage.setItem(key, JSON.stringify({ ...first, others, stamp: Date.now(), hasLeft }));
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
  for (const [id, { text, cursor, hidden }] of Object.entries({ "": newest, ...newest.others })) {
    drafts.set(id, { text, cursor, hidden });
    restoreHiddenLine(id, hidden);
  }
  showDraft();
  handBackDrafts();
}

onLeave(() => drafts.set(active.id, typed()));
onEnter(showDraft);
onSignal("terminals", () => {
  isListed = true;
  handBackDrafts();
});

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
