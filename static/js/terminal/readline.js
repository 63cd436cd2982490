// Moving and cutting within the line, with readline's keys.

import { afterCursor, beforeCursor, hasSelection, input, moveTo, replace } from "./line.js";

const KILLS_KEPT = 10;
const WORD_CHARACTER = /[\p{L}\p{M}\p{N}]/u;
const NOT_BLANK = /\S/;
const characters = new Intl.Segmenter();
const kills = [];
let inserted = { start: 0, choice: 0 };
/** What the key before this one did, and what this one does: "kill", or the name of an insertion. */
let before = null;
let now = null;

const cursor = () => input.selectionStart;
const characterAt = (position) => characters.segment(input.value).containing(position);
const previousCharacter = (position = cursor()) => characterAt(position - 1)?.index ?? 0;
const nextCharacter = (position = input.selectionEnd) => position + (characterAt(position)?.segment.length ?? 0);

/** How far it is to the end of the first word among these characters. */
function pastWord(text, inWord) {
  let length = 0;
  let hasBegun = false;
  for (const character of text) {
    if (inWord.test(character)) hasBegun = true;
    else if (hasBegun) break;
    length += character.length;
  }
  return length;
}

const wordStart = (inWord = WORD_CHARACTER) => cursor() - pastWord([...beforeCursor()].reverse(), inWord);
const wordEnd = () => input.selectionEnd + pastWord(afterCursor(), WORD_CHARACTER);

function kill(position) {
  const [start, end] = [Math.min(position, cursor()), Math.max(position, input.selectionEnd)];
  const text = input.value.slice(start, end);
  const isBackward = position < cursor();
  now = text || before === "kill" ? "kill" : null;
  if (!text) return;
  if (before === "kill") kills[0] = isBackward ? text + kills[0] : kills[0] + text;
  else kills.unshift(text);
  kills.splice(KILLS_KEPT);
  replace(start, end, "");
}

/** Inserts the first of the choices. Straight after an insertion of that name, the next one takes its place. */
export function insertInTurn(name, choices) {
  if (!choices.length) return;
  inserted = before === name ? { ...inserted, choice: inserted.choice + 1 } : { start: cursor(), choice: 0 };
  now = name;
  replace(inserted.start, input.selectionEnd, choices[inserted.choice % choices.length]);
}

function yank() {
  before = null;
  insertInTurn("yank", kills);
}

function transpose() {
  const middle = afterCursor() ? cursor() : previousCharacter();
  const [start, end] = [previousCharacter(middle), nextCharacter(middle)];
  if (middle > 0) replace(start, end, input.value.slice(middle, end) + input.value.slice(start, middle));
}

export const deleteForward = () => replace(cursor(), hasSelection() ? input.selectionEnd : nextCharacter(), "");

export const EDITING_KEYS = {
  "Ctrl-a": () => moveTo(0),
  "Ctrl-e": () => moveTo(input.value.length),
  "Ctrl-b": () => moveTo(previousCharacter()),
  "Ctrl-f": () => moveTo(nextCharacter()),
  "Alt-b": () => moveTo(wordStart()),
  "Alt-f": () => moveTo(wordEnd()),
  "Ctrl-h": () => replace(hasSelection() ? cursor() : previousCharacter(), input.selectionEnd, ""),
  "Ctrl-t": transpose,
  "Ctrl-u": () => kill(0),
  "Ctrl-k": () => kill(input.value.length),
  "Ctrl-w": () => kill(wordStart(NOT_BLANK)),
  "Alt-Backspace": () => kill(wordStart()),
  "Alt-d": () => kill(wordEnd()),
  "Ctrl-y": yank,
  "Alt-y": () => void (before === "yank" && insertInTurn("yank", kills)),
  "Ctrl-_": () => void document.execCommand("undo"),
};

// Any other key, a click or a paste ends a run of kills or insertions. This listens ahead of the keys' actions.
function nextAction({ key }) {
  if (!["Control", "Alt", "Shift", "Meta"].includes(key)) [before, now] = [now, null];
}

for (const type of ["keydown", "pointerdown", "paste", "compositionstart"]) input.addEventListener(type, nextAction);
// A key that only types is no action of ours, and text can also arrive without one.
input.addEventListener("beforeinput", () => (now = null));
