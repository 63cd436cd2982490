// vi's keys. Ace moves and edits; the command line, searching and indenting are ours, as Ace's differ from vim's.

import { bindKeys, editor, line, lineCount } from "../area.js";
import { deleteSoftTab, indentOf, insertTab } from "../indenting.js";
import { ask, complaining, dismiss, refuse, say } from "../status.js";
import { endAutoIndent, newLine } from "./edits.js";
import { forgetMappings, run, runVimrc } from "./ex.js";
import { goToRow, Vim } from "./lines.js";
import { resetOptions } from "./options.js";
import { find, highlighter, last, startSearch, startWordSearch } from "./search.js";
import { asOneCommand, holdText, press, state, undoByCommand } from "./typing.js";

const { handler } = ace.require("ace/keyboard/vim");
const MODES = { insert: "-- INSERT --", replace: "-- REPLACE --", visual: "-- VISUAL --", linewise: "-- VISUAL LINE --", blockwise: "-- VISUAL BLOCK --" };
// What Ace gives in place of modifier keys.
const TEXT_INPUT = -1;
const [commands, searches] = [[], []];
let opening = null;
let shownMode = null;

const asCursor = ({ row, column }) => ({ line: row, ch: column });
const asPosition = (cursor) => ({ row: cursor.line, column: cursor.ch });

function define(keys, type, action, extra = {}) {
  const name = `own ${keys}`;
  ({ action: Vim.defineAction, motion: Vim.defineMotion, operator: Vim.defineOperator })[type](name, action);
  Vim.mapCommand(keys, type, name, type === "motion" ? { toJumplist: true } : {}, extra);
}

function askLine(label, history, value, onAnswer) {
  const answered = (text) => {
    const { isRecording, latestRegister } = Vim.getVimGlobalState_().macroModeState;
    const keys = isRecording ? [...text.slice(value.length), "<CR>"] : [];
    for (const key of keys) Vim.getRegisterController().getRegister(latestRegister).pushText(key);
    asOneCommand(() => onAnswer(text));
  };
  ask(label, answered, { history, value });
}

define(":", "action", (cm, { repeat, repeatIsExplicit }, vim) => {
  const range = vim.visualMode ? "'<,'>" : repeatIsExplicit ? `.,.+${repeat - 1}` : "";
  if (vim.visualMode) Vim.exitVisualMode(cm);
  askLine(":", commands, range, (text) => run(text, opening));
});
for (const [keys, text] of Object.entries({ ZZ: () => "x", ZQ: () => "q!", "&": () => "s", "@:": () => commands.at(-1) })) {
  define(keys, "action", () => complaining(() => run(text(), opening)), { context: "normal" });
}

function findAgain(from, isForward, repeat) {
  let position = from;
  for (let count = 0; count < repeat; count++) position = find("", position, isForward);
  return asCursor(position);
}

for (const keys of ["n", "N", "<Found>"]) {
  define(keys, "motion", (cm, head, how, vim, { operator }) => {
    const found = complaining(() => findAgain(asPosition(head), (keys !== "N") === last.isForward, how.repeat));
    // An operator stops before a line that the match begins, and takes whole lines if it began before the text.
    const stopsBefore = Boolean(operator) && found?.ch === 0 && found.line > head.line;
    how.linewise = stopsBefore && head.ch <= indentOf(line(head.line)).length;
    return stopsBefore ? { line: found.line - 1, ch: line(found.line - 1).length } : found;
  });
}
for (const key of "/?") {
  define(key, "motion", (cm, head, _, vim, inputState) => {
    askLine(key, searches, "", (text) => {
      startSearch(text, key === "/");
      // The count and the operator that were typed before the search.
      state().inputState = inputState;
      press("<Found>");
    });
  });
}
for (const keys of ["*", "#", "g*", "g#"]) {
  const how = { forward: keys.endsWith("*"), isWhole: keys.length === 1 };
  define(keys, "motion", (cm, head, { repeat }) => {
    return complaining(() => findAgain(startWordSearch(asPosition(head), how), how.forward, repeat));
  });
}

for (const keys of ["=", "!", "gq", "gw", "g?", "zf"]) define(keys, "operator", (cm, _, ranges, cursor) => (refuse(`"${keys}"`), cursor));
for (const keys of ["U", "K", "Q", "q:", "q/", "gn", "gN", "gd", "gf", "g;", "g-", "g+", "g&", "za", "zc", "zd", "zo", "<C-z>", "<C-w>"]) {
  define(keys, "action", () => refuse(`"${keys}"`), { context: "normal" });
}
for (const keys of ["<C-n>", "<C-p>", "<C-x>", "<C-k>", "<C-a>", "<C-e>", "<C-y>"]) {
  define(keys, "action", () => refuse(`"${keys}"`), { context: "insert" });
}
define("<C-g>", "action", () => say(`"${opening.file.name}" line ${editor.getCursorPosition().row + 1} of ${lineCount()}`), { context: "normal" });

function modeChanged({ mode, subMode }) {
  if (mode === "normal") endAutoIndent();
  if (mode !== "normal" || shownMode) say((shownMode = MODES[subMode || mode] ?? ""));
}

// For a key that is held down, Ace repeats the last character. It would also do so for `.` after `>` on some keyboards.
const { handleKeyboard } = handler;
handler.handleKeyboard = (data, modifiers, key, code, event) => {
  if (modifiers === TEXT_INPUT && holdText(key)) return { command: "null" };
  if (event && !event.repeat) data.inputChar = null;
  return handleKeyboard.call(handler, data, modifiers, key, code, event);
};

const whileInserting = (action) => () => (state().insertMode ? action() : false);

export function start(opened) {
  [opening, shownMode] = [opened, null];
  dismiss();
  forgetMappings();
  resetOptions();
  editor.setKeyboardHandler(handler);
  editor.state.cm.on("vim-mode-change", modeChanged);
  editor.session.addDynamicMarker(highlighter());
  undoByCommand();
  bindKeys({
    Return: whileInserting(newLine),
    Tab: whileInserting(insertTab),
    Backspace: whileInserting(deleteSoftTab),
    "Ctrl-S|Command-S": () => complaining(() => run("w", opening)),
  });
  runVimrc(opening);
  const { start_at: startAt } = opening.file;
  // From the last line, a search finds the first match.
  goToRow(startAt.startsWith("/") ? lineCount() : 0);
  if (startAt) asOneCommand(() => run(startAt, opening));
}
