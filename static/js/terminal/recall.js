// Earlier lines. As in bash, one that is edited keeps the edit until it is entered.

import { onSignal } from "../socket.js";
import { input, setLine } from "./line.js";

const WORD = /(?:\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"|\$\([^()]*\)|[^\s;&|()<>])+/g;
const edits = new Map();
/** The shell's history, with the lines among it that it never took. */
let entries = [];
let untaken = [];
let waiting = [];
let hasGrown = false;
/** While an earlier line is on show: all lines, the new one last, and the index of that on show. */
let browsing = null;
let setAside = "";

const keyOf = (index) => `${index} ${browsing.lines[index]}`;

function earlierLines() {
  const lines = [...entries, ...untaken, ...waiting.map(({ text }) => text)].filter((line) => line.trim());
  return lines.filter((line, index) => line !== lines[index - 1]);
}

/** All lines with their edits, and which of them is on show. */
export function browse() {
  if (!browsing) {
    const lines = [...earlierLines(), input.value];
    browsing = { at: lines.length - 1, lines: setAside ? [...lines, setAside] : lines };
    setAside = "";
  }
  const { at, lines } = browsing;
  if (at === lines.length - 1) lines[at] = input.value;
  else if (input.value && input.value !== lines[at]) edits.set(keyOf(at), input.value);
  else edits.delete(keyOf(at));
  return { at, lines: lines.map((line, index) => edits.get(keyOf(index)) ?? line) };
}

export function show(index, cursor = Infinity) {
  const { lines } = browse();
  browsing.at = Math.min(Math.max(index, 0), lines.length - 1);
  const line = lines[browsing.at];
  if (browsing.at === lines.length - 1) browsing = null;
  setLine(line.slice(0, cursor), line.slice(cursor));
}

export const step = (steps) => show(browse().at + steps);

/** Whether the line on show is an earlier one, as it was entered. */
export const isUnedited = () => Boolean(browsing) && input.value === browsing.lines[browsing.at];

/** The new line, while an earlier one is on show. */
export const hiddenLine = () => (browsing && browsing.at < browsing.lines.length - 1 ? browsing.lines.at(-1) : setAside);

export const restoreHiddenLine = (line) => (setAside = line);

export function startAfresh() {
  if (browsing) edits.delete(keyOf(browsing.at));
  [browsing, setAside] = [null, ""];
  setLine("");
}

/** Of each earlier line, the newest first. */
export const lastWords = () => earlierLines().reverse().map((line) => line.match(WORD)?.at(-1) ?? "");

onSignal("start-over", () => (entries = []));

onSignal("history", ({ added }) => {
  // After a reconnection the whole history comes again, and is no news.
  entries = entries.length ? [...entries, ...untaken.splice(0), ...added] : added;
  hasGrown = true;
});

// A line may leave the outbox without having run: it was cancelled, or the terminal was busy.
onSignal("outbox", ({ waiting: messages }) => {
  const gone = waiting.filter(({ id }) => !messages.some((message) => message.id === id));
  const isIncomplete = document.getElementById("prompt").textContent === "> ";
  if (!hasGrown && !isIncomplete) untaken.push(...gone.map(({ text }) => text));
  waiting = messages.filter(({ type }) => type === "line");
  hasGrown = false;
});
