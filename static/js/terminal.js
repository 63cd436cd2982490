// What the terminal's keys and buttons do.

import { command, fits, isPlaying, notice, onClick, send, workspace } from "./socket.js";
import { chordOf } from "./terminal/chords.js";
import { complete } from "./terminal/completion.js";
import { restoreLine } from "./terminal/kept-line.js";
import { afterCursor, beforeCursor, hasSelection, input } from "./terminal/line.js";
import { activate, active } from "./terminal/list.js";
import { deleteForward, EDITING_KEYS, insertInTurn } from "./terminal/readline.js";
import { isUnedited, lastWords, show, startAfresh, step } from "./terminal/recall.js";
import "./terminal/return-focus.js";
import { searchFurther, takeKey } from "./terminal/search.js";
import "./terminal/strip.js";

// While a command waits, stopping it matters more than a selection left over.
const isCopying = () => !isPlaying() && (hasSelection() || !getSelection().isCollapsed);
const insertLastWord = () => insertInTurn("last word", lastWords());

function submit() {
  if (command({ type: "line", text: input.value, is_typed: true })) startAfresh();
}

function preview() {
  if (!input.value.trim()) notice(workspace.dataset.nothingToPreview);
  else if (fits(new Blob([input.value]))) send({ type: "preview", text: input.value, terminal: active.id });
}

function interrupt() {
  command({ type: "interrupt", typed: input.value.slice(0, 10_000) });
  startAfresh();
}

function deleteOrEnd(event) {
  if (input.value) deleteForward();
  else if (!event.repeat) command({ type: "end-of-input" });
}

// Each returns false to leave the key to the browser. Tab on an empty line leaves the terminal.
const KEYS = {
  ...EDITING_KEYS,
  Enter: submit,
  "Ctrl-j": submit,
  "Ctrl-m": submit,
  "Alt-Enter": preview,
  Tab: () => input.value !== "" && complete(),
  ArrowUp: () => (isUnedited() || !beforeCursor().includes("\n")) && step(-1),
  ArrowDown: () => (isUnedited() || !afterCursor().includes("\n")) && step(1),
  "Ctrl-p": () => step(-1),
  "Ctrl-n": () => step(1),
  "Alt-<": () => show(0),
  "Alt->": () => show(Infinity),
  "Alt-.": insertLastWord,
  "Alt-_": insertLastWord,
  "Ctrl-r": () => searchFurther(-1),
  "Ctrl-c": () => !isCopying() && interrupt(),
  "Ctrl-d": deleteOrEnd,
  "Ctrl-l": () => void command({ type: "aside", text: "clear" }),
};

input.addEventListener("keydown", (event) => {
  const chord = chordOf(event);
  if (!chord) return;
  if (takeKey(chord, chord in KEYS) || (chord in KEYS && KEYS[chord](event) !== false)) event.preventDefault();
});

// Ctrl-C means nothing else on a button or the page itself.
document.addEventListener("keydown", (event) => {
  const isElsewhere = event.target.closest("input, textarea, dialog") || !document.getElementById("editor").hidden;
  if (chordOf(event) === "Ctrl-c" && !isElsewhere && (isPlaying() || getSelection().isCollapsed)) interrupt();
});

onClick("#interrupt", interrupt);
onClick("#preview-line", preview);
onClick("#run-previewed", ({ dataset }) => {
  // It runs where it was previewed, since another terminal has other variables and another folder.
  const { terminal, text, type } = dataset;
  activate(terminal);
  command({ type, text, terminal, is_typed: type === "line" });
  if (type === "line" && terminal === active.id && text === input.value) startAfresh();
});
onClick("[data-key]", (button) => {
  input.focus();
  KEYS[button.dataset.key]();
});

restoreLine();
// On a touch screen, focus would raise the keyboard over the lesson.
if (matchMedia("(pointer: fine)").matches) input.focus();
