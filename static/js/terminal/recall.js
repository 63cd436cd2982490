// Earlier lines. As in bash, one that is edited keeps the edit until it is entered.

import { onSignal, terminalOf } from "../socket.js";
import { input, setLine } from "./line.js";
import { active, onListChange, paneOf, terminals } from "./list.js";

const WORD = /(?:\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"|\$\([^()]*\)|[^\s;&|()<>])+/g;
const recalls = new Map();
/** That of the active terminal. */
let own = recallOf(active.id);

function recallOf(terminal) {
  if (!recalls.has(terminal)) {
    recalls.set(terminal, {
      edits: new Map(),
      /** The shell's history, with the lines among it that it never took. */
      entries: [],
      untaken: [],
      waiting: [],
      hasGrown: false,
      /** While an earlier line is on show: all lines, the new one last, and the index of that on show. */
      browsing: null,
      setAside: "",
    });
  }
  return recalls.get(terminal);
}

const keyOf = (index) => `${index} ${own.browsing.lines[index]}`;

function earlierLines() {
  const lines = [...own.entries, ...own.untaken, ...own.waiting.map(({ text }) => text)].filter((line) => line.trim());
  return lines.filter((line, index) => line !== lines[index - 1]);
}

/** All lines with their edits, and which of them is on show. */
export function browse() {
  if (!own.browsing) {
    const lines = [...earlierLines(), input.value];
    own.browsing = { at: lines.length - 1, lines: own.setAside ? [...lines, own.setAside] : lines };
    own.setAside = "";
  }
  const { at, lines } = own.browsing;
  if (at === lines.length - 1) lines[at] = input.value;
  else if (input.value && input.value !== lines[at]) own.edits.set(keyOf(at), input.value);
  else own.edits.delete(keyOf(at));
  return { at, lines: lines.map((line, index) => own.edits.get(keyOf(index)) ?? line) };
}

export function show(index, cursor = Infinity) {
  const { lines } = browse();
  own.browsing.at = Math.min(Math.max(index, 0), lines.length - 1);
  const line = lines[own.browsing.at];
  if (own.browsing.at === lines.length - 1) own.browsing = null;
  setLine(line.slice(0, cursor), line.slice(cursor));
}

export const step = (steps) => show(browse().at + steps);

/** Whether the line on show is an earlier one, as it was entered. */
export const isUnedited = () => Boolean(own.browsing) && input.value === own.browsing.lines[own.browsing.at];

/** The new line, while an earlier one is on show. */
export const hiddenLine = () => (own.browsing && own.browsing.at < own.browsing.lines.length - 1 ? own.browsing.lines.at(-1) : own.setAside);

export const restoreHiddenLine = (terminal, line) => (recallOf(terminal).setAside = line);

export function startAfresh() {
  if (own.browsing) own.edits.delete(keyOf(own.browsing.at));
  [own.browsing, own.setAside] = [null, ""];
  setLine("");
}

/** Of each earlier line, the newest first. */
export const lastWords = () => earlierLines().reverse().map((line) => line.match(WORD)?.at(-1) ?? "");

onListChange(() => (own = recallOf(active.id)));
onSignal("start-over", () => recalls.forEach((recall) => (recall.entries = [])));

onSignal("history", ({ terminal, added }) => {
  const recall = recallOf(terminal);
  // After a reconnection the whole history comes again, and is no news.
  recall.entries = recall.entries.length ? [...recall.entries, ...recall.untaken.splice(0), ...added] : added;
  recall.hasGrown = true;
});

// A line may leave the outbox without having run: it was cancelled, or the terminal was busy.
onSignal("outbox", ({ waiting: messages }) => {
  for (const terminal of terminals) {
    const recall = recallOf(terminal.id);
    const gone = recall.waiting.filter(({ id }) => !messages.some((message) => message.id === id));
    const isIncomplete = paneOf(terminal).querySelector(".command-line > .prompt").textContent === "> ";
    if (!recall.hasGrown && !isIncomplete) recall.untaken.push(...gone.map(({ text }) => text));
    recall.waiting = messages.filter((message) => message.type === "line" && terminalOf(message) === terminal.id);
    recall.hasGrown = false;
  }
});
