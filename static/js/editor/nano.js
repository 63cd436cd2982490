// nano's keys.

import { bindKeys, editor, line, lineCount, Range } from "./area.js";
import { breakLine, indenting, insertTab, resetIndenting, resize, indentOf, shiftRow } from "./indenting.js";
import { readFile } from "./reading.js";
import { ask, askKey, dismiss, refuse, say } from "./status.js";

const NOT_SIMULATED = ["Ctrl-J", "Ctrl-T", "Ctrl-]", "Alt-J", "Alt-B", "Alt-D", "Alt-F", "Alt-V"];
const HELP = "^O Write Out  ^X Exit  ^F Where Is  ^\\ Replace  ^K Cut  ^U Paste  M-A Set Mark  M-6 Copy  M-U Undo  ^/ Go To Line";
const searches = [];
let opening = null;
let mark = null;
let cutBuffer = "";
// Lines that are cut or copied one after another are gathered, until the cursor moves.
let gatheringAt = null;

const tell = (text) => say(`[ ${text} ]`);
const cancelled = () => tell("Cancelled");
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const linesIn = (text) => counted(text.split("\n").length - 1, "line");
const cursorIndex = () => editor.session.doc.positionToIndex(editor.getCursorPosition());
const positionOf = (index) => editor.session.doc.indexToPosition(index);
const place = () => `${cursorIndex()} of ${editor.getValue().length}`;

function write(path, { close = false, replaces = false } = {}) {
  const { text } = opening;
  const again = () => write(path, { close, replaces: true });
  const onExists = () => askKey(`File "${path}" exists; OVERWRITE? (Y/N) `, { y: again, n: () => writeOut(close) }, cancelled);
  opening.save({ path, close, replaces, renames: true, onExists, onDone: () => tell(`Wrote ${linesIn(text)}`) });
}

function writeOut(close, value = opening.file.name) {
  const named = (name) => {
    if (!name) return cancelled();
    const path = opening.resolve(name);
    if (path === opening.path) return write(path, { close });
    const choices = { y: () => write(path, { close }), n: () => writeOut(close, name) };
    askKey("Save file under DIFFERENT NAME? (Y/N) ", choices, () => writeOut(close, name));
  };
  ask("File Name to Write: ", named, { value, onCancel: cancelled });
}

function exit() {
  if (!opening.isModified) return opening.close();
  const choices = { y: () => writeOut(true), n: () => opening.close({ discards: true }) };
  askKey("Save modified buffer? (Y/N, ^C cancels) ", choices, cancelled);
}

function unmark() {
  mark?.detach();
  mark = null;
  editor.clearSelection();
}

function toggleMark() {
  const wasSet = mark !== null;
  unmark();
  if (!wasSet) mark = editor.session.doc.createAnchor(editor.getCursorPosition());
  tell(wasSet ? "Mark Unset" : "Mark Set");
}

function cut({ removes }) {
  const { row } = editor.getCursorPosition();
  const isMarked = !editor.selection.isEmpty();
  const isLast = row === lineCount() - 1;
  const range = isMarked ? editor.getSelectionRange() : new Range(row, 0, ...(isLast ? [row, line(row).length] : [row + 1, 0]));
  if (range.isEmpty()) return tell(removes ? "Nothing was cut" : "Copied nothing");
  const text = editor.session.getTextRange(range) + (isLast && !isMarked ? "\n" : "");
  cutBuffer = (!isMarked && gatheringAt === place() ? cutBuffer : "") + text;
  unmark();
  if (removes) editor.session.remove(range);
  else if (!isMarked) editor.selection.moveToPosition(range.end);
  gatheringAt = isMarked ? null : place();
}

function insert(text) {
  unmark();
  editor.session.insert(editor.getCursorPosition(), text);
}

function markedRows() {
  const { start, end } = editor.getSelectionRange();
  const last = end.row > start.row && !end.column ? end.row - 1 : end.row;
  return Array.from({ length: last - start.row + 1 }, (_, index) => start.row + index);
}

function indent(steps) {
  for (const row of markedRows()) shiftRow(row, steps);
}

function toggleComment() {
  const rows = markedRows().filter((row) => line(row) || row < lineCount() - 1);
  const areComments = rows.every((row) => line(row).startsWith("#") || !line(row).trim()) && rows.some((row) => line(row).trim());
  for (const row of rows) {
    if (!areComments) editor.session.insert({ row, column: 0 }, "#");
    else if (line(row).startsWith("#")) editor.session.remove(new Range(row, 0, row, 1));
  }
}

/** nano looks for plain text, in either case. */
function placesOf(wanted) {
  const pattern = new RegExp(wanted.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "giu");
  return [...editor.getValue().matchAll(pattern)].map(({ index, 0: { length } }) => ({ index, length }));
}

function find(wanted, isForward) {
  if (!wanted) return tell("No current search pattern");
  const [here, places] = [cursorIndex(), placesOf(wanted)];
  const next = isForward ? places.find(({ index }) => index > here) : places.findLast(({ index }) => index < here);
  const found = next ?? places.at(isForward ? 0 : -1);
  if (!found) return tell(`"${wanted}" not found`);
  editor.selection.moveToPosition(positionOf(found.index));
  if (!next) tell(found.index === here ? "This is the only occurrence" : "Search Wrapped");
}

function askSearch(label, onAnswer) {
  const last = searches.at(-1);
  const answered = (text) => (text || last ? onAnswer(text || last) : cancelled());
  ask(`${label}${last ? ` [${last}]` : ""}: `, answered, { history: searches, onCancel: cancelled });
}

function replace(wanted, replacement) {
  const here = cursorIndex();
  const marked = editor.selection.isEmpty() ? null : editor.getSelectionRange();
  const { doc } = editor.session;
  const all = placesOf(wanted).filter(({ index, length }) => {
    return !marked || marked.containsRange(Range.fromPoints(positionOf(index), positionOf(index + length)));
  });
  const left = [...all.filter(({ index }) => marked || index >= here), ...all.filter(({ index }) => !marked && index < here)];
  const rangeOf = ({ index, length }) => Range.fromPoints(positionOf(index), positionOf(index + length));
  let count = 0;
  const replaceNext = () => {
    const found = left.shift();
    doc.replace(rangeOf(found), replacement);
    for (const other of left) if (other.index > found.index) other.index += replacement.length - found.length;
    count++;
  };
  const end = () => {
    editor.selection.moveToPosition(positionOf(here));
    tell(all.length ? `Replaced ${counted(count, "occurrence")}` : `"${wanted}" not found`);
  };
  const askNext = () => {
    if (!left.length) return end();
    editor.selection.setRange(rangeOf(left[0]));
    const y = () => (replaceNext(), askNext());
    const n = () => (left.shift(), askNext());
    const a = () => {
      while (left.length) replaceNext();
      end();
    };
    askKey("Replace this instance? (Y/N/A) ", { y, n, a }, end);
  };
  unmark();
  askNext();
}

function goTo(text) {
  const [, row, column = 1] = text.match(/^\s*(-?\d+)(?:[, ]\s*(\d+))?\s*$/) ?? [];
  if (!row) return text ? tell("Invalid line or column number") : cancelled();
  editor.gotoLine(row < 0 ? lineCount() + 1 + Number(row) : Number(row), column - 1, false);
}

async function insertFile(name) {
  const asker = opening;
  const at = editor.session.doc.createAnchor(editor.getCursorPosition());
  try {
    const text = await readFile(asker, name);
    if (opening !== asker) return;
    if (text === null) return tell(`File "${name}" not found`);
    editor.session.insert(at.getPosition(), text);
    tell(`Read ${linesIn(text)}`);
  } catch (error) {
    tell(error.message);
  } finally {
    at.detach();
  }
}

function tellPosition() {
  const { row, column } = editor.getCursorPosition();
  tell(`line ${row + 1}/${lineCount()}, col ${column + 1}/${line(row).length + 1}`);
}

function toggle(label, isOn, set) {
  set(!isOn);
  tell(`${label} ${isOn ? "disabled" : "enabled"}`);
}

function newLine() {
  const { row } = editor.getCursorPosition();
  unmark();
  // An indent that nothing was typed after does not stay behind.
  if (breakLine() && line(row) === indentOf(line(row))) resize(row, 0, line(row).length, () => 0);
}

const runs = (name) => () => void editor.execCommand(name);
const KEYS = {
  "Ctrl-O|F3": () => writeOut(false),
  "Ctrl-S|Command-S": () => write(opening.path),
  "Ctrl-X|F2": exit,
  // Text that is selected is copied, as in any page.
  "Ctrl-C": () => !editor.selection.isEmpty() ? false : tellPosition(),
  "Ctrl-G": () => say(HELP),
  "Ctrl-K|F9": () => cut({ removes: true }),
  "Alt-6": () => cut({ removes: false }),
  "Ctrl-U|F10": () => (cutBuffer ? insert(cutBuffer) : tell("Cutbuffer is empty")),
  "Alt-A|Ctrl-6": toggleMark,
  "Ctrl-W|Ctrl-F|F6": () => askSearch("Search", (text) => find(text, true)),
  "Ctrl-Q": () => askSearch("Search [Backwards]", (text) => find(text, false)),
  "Alt-W": () => find(searches.at(-1), true),
  "Alt-Q": () => find(searches.at(-1), false),
  "Ctrl-\\|Alt-R": () => {
    askSearch("Search (to replace)", (text) => ask("Replace with: ", (by) => replace(text, by), { onCancel: cancelled }));
  },
  "Ctrl-/|Ctrl-Shift--|Alt-G": () => ask("Enter line number, column number: ", goTo, { onCancel: cancelled }),
  "Ctrl-R": () => ask("File to insert [from ./]: ", (name) => (name ? insertFile(name) : cancelled()), { onCancel: cancelled }),
  Return: newLine,
  Tab: () => (editor.selection.isMultiLine() ? indent(1) : insertTab()),
  "Shift-Tab": () => (editor.selection.isEmpty() ? false : indent(-1)),
  "Alt-Shift-]": () => indent(1),
  "Alt-Shift-[": () => indent(-1),
  "Alt-3": toggleComment,
  "Alt-I": () => toggle("Auto indent", indenting.autoindent, (isOn) => (indenting.autoindent = isOn)),
  "Alt-O": () => toggle("Conversion of typed tabs to spaces", indenting.expandtab, (isOn) => (indenting.expandtab = isOn)),
  "Alt-N": () => toggle("Line numbering", editor.getOption("showGutter"), (isOn) => editor.setOption("showGutter", isOn)),
  "Alt-U|Ctrl-Z": () => (editor.undo(), editor.clearSelection()),
  "Alt-E": () => (editor.redo(), editor.clearSelection()),
  "Ctrl-A|Home": () => editor.selection.moveTo(editor.getCursorPosition().row, 0),
  "Ctrl-E|End": () => editor.selection.moveTo(editor.getCursorPosition().row, line(editor.getCursorPosition().row).length),
  "Ctrl-B": runs("gotoleft"),
  "Ctrl-P": runs("golineup"),
  "Ctrl-N": runs("golinedown"),
  "Ctrl-Y": runs("gotopageup"),
  "Alt-\\": runs("gotostart"),
  "Alt-/": runs("gotoend"),
  "Ctrl-D": runs("del"),
  "Ctrl-H": runs("backspace"),
  "Ctrl-L": () => editor.centerSelection(),
  ...Object.fromEntries(NOT_SIMULATED.map((key) => [key, () => refuse(key)])),
};

function configure(settings) {
  for (const [index, text] of settings.split("\n").entries()) {
    const [, verb, name, value] = text.match(/^\s*(set|unset)\s+(\w+)\s*(\d*)\s*$/) ?? [];
    if (name === "tabsize" && value > 0 && value < 100) indenting.tabstop = indenting.shiftwidth = Number(value);
    else if (name === "tabstospaces") indenting.expandtab = verb === "set";
    else if (name === "autoindent") indenting.autoindent = verb === "set";
    else if (name === "linenumbers") editor.setOption("showGutter", verb === "set");
    else if (!/^\s*(#|$)/.test(text)) refuse(`~/.nanorc, line ${index + 1}: ${text.trim()}`);
  }
  editor.session.setTabSize(indenting.tabstop);
}

// While the mark is set, the text from it to the cursor is selected. Typing must not replace that text.
editor.commands.on("exec", ({ command: { name } }) => {
  if (mark && !Object.hasOwn(KEYS, name) && name !== "copy") editor.clearSelection();
});
editor.commands.on("afterExec", () => mark && editor.selection.setSelectionAnchor(mark.row, mark.column));

export function start(opened) {
  [opening, mark, cutBuffer, gatheringAt] = [opened, null, "", null];
  dismiss();
  say("");
  resetIndenting();
  editor.setOptions({ showGutter: true, relativeLineNumbers: false, showInvisibles: false, highlightActiveLine: true });
  configure(opening.file.settings);
  bindKeys(KEYS);
  if (opening.file.start_at) goTo(opening.file.start_at.replace("$", lineCount()));
}
