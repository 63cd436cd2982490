// The terminal's keys, history, completion and scrolling.

import { command, fits, notice, onClick, onSignal, send, workspace } from "./socket.js";

const MOST_ENTRIES = 500;
const MOST_CHARACTERS = 500_000;
const MOST_CANDIDATES = 60;
const input = document.getElementById("terminal-input");
const pane = document.getElementById("console");
const entries = document.getElementById("entries");
const candidates = document.getElementById("candidates");
let history = [];
let stepsBack = 0;
let draft = "";
let isFollowing = true;

const beforeCursor = () => input.value.slice(0, input.selectionStart);
const afterCursor = () => input.value.slice(input.selectionEnd);
const hasSelection = () => input.selectionStart !== input.selectionEnd || !getSelection().isCollapsed;
const scrollToEnd = () => pane.scrollTo(0, pane.scrollHeight);

function fitInput() {
  input.style.height = "auto";
  input.style.height = `${input.scrollHeight}px`;
  candidates.replaceChildren();
  scrollToEnd();
}

function setLine(before, after = "") {
  input.value = before + after;
  input.setSelectionRange(before.length, before.length);
  fitInput();
}

function submit() {
  if (!command({ type: "line", text: input.value })) return;
  stepsBack = 0;
  setLine("");
}

function preview() {
  if (!input.value.trim()) notice(workspace.dataset.nothingToPreview);
  else if (fits(new Blob([input.value]))) send({ type: "preview", text: input.value });
}

function interrupt() {
  command({ type: "interrupt" });
  stepsBack = 0;
  setLine("");
}

function recall(steps) {
  if (stepsBack === 0) draft = input.value;
  stepsBack = Math.min(Math.max(stepsBack + steps, 0), history.length);
  setLine(stepsBack ? history.at(-stepsBack) : draft);
}

// Each returns false to leave the key to the browser. Tab on an empty line leaves the terminal.
const KEYS = {
  Enter: submit,
  Tab: () => input.value !== "" && send({ type: "complete", line: beforeCursor().slice(-10000) }),
  ArrowUp: () => (stepsBack > 0 || !beforeCursor().includes("\n")) && recall(1),
  ArrowDown: () => (stepsBack > 0 || !afterCursor().includes("\n")) && recall(-1),
  "Ctrl-c": () => !hasSelection() && interrupt(),
  "Ctrl-l": () => void command({ type: "aside", text: "clear" }),
  "Ctrl-u": () => setLine("", afterCursor()),
  "Ctrl-k": () => setLine(beforeCursor()),
  "Ctrl-e": () => setLine(input.value),
};

input.addEventListener("keydown", (event) => {
  if (event.altKey && event.key === "Enter") return preview();
  // Safari ends a composition just before the Enter that confirms it, and marks that key with 229.
  if (event.isComposing || event.keyCode === 229 || event.shiftKey || event.altKey || event.metaKey) return;
  // On a Cyrillic or Korean layout, the key's place stands in for its Latin letter.
  const letter = /^[a-z]$/i.test(event.key) ? event.key : event.code.replace("Key", "");
  const action = KEYS[event.ctrlKey ? `Ctrl-${letter.toLowerCase()}` : event.key];
  if (action && action() !== false) event.preventDefault();
});

input.addEventListener("input", () => {
  stepsBack = 0;
  fitInput();
});

onClick("#console", () => getSelection().isCollapsed && input.focus({ preventScroll: true }));
onClick("#interrupt", interrupt);
onClick("#preview-line", preview);
onClick("#run-previewed", (button) => button.dataset.line === input.value && setLine(""));
onClick("[data-key]", (button) => {
  input.focus();
  KEYS[button.dataset.key]();
});

onSignal("start-over", () => (history = []));
onSignal("history", ({ added }) => history.push(...added));
onSignal("acknowledged", scrollToEnd);

onSignal("completion", ({ line, kept, candidates: words }) => {
  if (line !== beforeCursor() || !words.length) return;
  let common = words[0];
  while (!words.every((word) => word.startsWith(common))) common = common.slice(0, -1);
  if ((kept + common).length >= line.length) setLine(kept + common, afterCursor());
  if (words.length === 1) return;
  const shown = words.length > MOST_CANDIDATES ? [...words.slice(0, MOST_CANDIDATES), "…"] : words;
  candidates.replaceChildren(...shown.map((word) => Object.assign(document.createElement("span"), { textContent: word })));
  scrollToEnd();
});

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

// On a touch screen, focus would raise the keyboard over the lesson.
if (matchMedia("(pointer: fine)").matches) input.focus();
