// The edits that Ace's vi makes differently from vim.

import { editor, line, lineCount, Range, spliceLines } from "../area.js";
import { blanks, breakLine, indenting, indentOf, resize, shiftRow, shiftWidth, widthOf } from "../indenting.js";
import { deleteRows, Vim, yankRows } from "./lines.js";
import { state } from "./typing.js";

const { enterInsertMode } = ace.require("ace/keyboard/vim").handler.actions;
// A row that holds only the indent that it was given, which goes again unless something is typed.
let autoIndented = null;

const earlierOf = (a, b) => (a.line < b.line || (a.line === b.line && a.ch < b.ch) ? a : b);

function rowsIn(ranges, { linewise }, vim) {
  const rows = ranges.flatMap(({ anchor, head }) => [anchor.line, head.line]);
  const [first, end] = [Math.min(...rows), Math.max(...rows)];
  const endsBefore = !vim.visualBlock && end > first && (linewise || !ranges[0].head.ch);
  return [Math.max(first, 0), Math.min(end - endsBefore, lineCount() - 1)];
}

// On the last line, `3dd` does nothing.
Vim.defineMotion("expandToLine", (cm, head, { repeat }) => {
  return repeat > 1 && head.line === lineCount() - 1 ? null : { line: head.line + repeat - 1, ch: Infinity };
});

Vim.defineOperator("indent", (cm, how, ranges) => {
  const vim = state();
  const [first, lastRow] = rowsIn(ranges, how, vim);
  const steps = (vim.visualMode ? (how.times ??= how.repeat) : 1) * (how.indentRight ? 1 : -1);
  const column = vim.visualBlock ? Math.min(vim.sel.anchor.ch, vim.sel.head.ch) : 0;
  for (let row = first; row <= lastRow; row++) shiftRow(row, steps, column);
  return { line: first, ch: column || indentOf(line(first)).length };
});

// Ace's own leaves an empty line behind at the end of the file.
Vim.defineOperator("delete", (cm, how, ranges) => {
  const vim = state();
  if (how.linewise && !vim.visualBlock) {
    deleteRows(how.registerName, ...rowsIn(ranges, how, vim));
    return cm.getCursor();
  }
  const { anchor, head } = ranges[0];
  const start = earlierOf(anchor, head);
  if (cm.somethingSelected()) {
    Vim.getRegisterController().pushText(how.registerName, "delete", cm.getSelection(), false, vim.visualBlock);
  }
  cm.replaceSelections(ranges.map(() => ""));
  return { line: start.line, ch: Math.max(Math.min(start.ch, line(start.line).length - !vim.insertMode), 0) };
});

// Ace's own keeps a line's indent without `autoindent`.
Vim.defineOperator("change", (cm, how, ranges) => {
  const vim = state();
  let { anchor: start, head: end } = ranges[0];
  if (how.linewise && !vim.visualBlock) {
    const [first, last] = rowsIn(ranges, how, vim);
    const indent = indenting.autoindent ? indentOf(line(first)) : "";
    yankRows(how.registerName, first, last, "change");
    spliceLines(first, last - first + 1, [indent]);
    autoIndented = indent ? { row: first, indent } : null;
    start = { line: first, ch: indent.length };
  } else if (vim.visualMode) {
    Vim.getRegisterController().pushText(how.registerName, "change", cm.getSelection(), false, vim.visualBlock);
    cm.replaceSelections(ranges.map(() => ""));
    start = earlierOf(start, end);
  } else {
    const { motion, motionArgs } = vim.lastEditInputState ?? {};
    const text = cm.getRange(start, end);
    // `cw` leaves the blanks after the word.
    const changed = (motion === "moveByWords" && motionArgs.forward && text.trimEnd()) || text;
    Vim.getRegisterController().pushText(how.registerName, "change", changed);
    cm.replaceRange("", start, cm.posFromIndex(cm.indexFromPos(start) + changed.length));
  }
  enterInsertMode(cm, { head: start }, vim);
});

// `I` on a block skips the lines that end before it.
Vim.defineAction("enterInsertMode", (cm, how, vim) => {
  const isBlock = vim.visualBlock && how.insertAt === "startOfSelectedArea";
  const column = isBlock && Math.min(vim.sel.anchor.ch, vim.sel.head.ch);
  enterInsertMode(cm, how, vim);
  if (column) cm.setSelections(cm.listSelections().filter(({ head }) => head.ch >= column));
});

// Ctrl-T and Ctrl-D.
Vim.defineAction("indent", (cm, { indentRight }) => {
  const { row } = editor.getCursorPosition();
  const step = shiftWidth();
  const next = (width) => (indentRight ? Math.floor(width / step) + 1 : Math.ceil(width / step) - 1) * step;
  resize(row, 0, indentOf(line(row)).length, next);
});

Vim.defineAction("newLineAndEnterInsertMode", (cm, { after, repeat }, vim) => {
  const { row } = editor.getCursorPosition();
  const indent = indenting.autoindent ? blanks(0, widthOf(indentOf(line(row)))) : "";
  vim.insertMode = true;
  editor.session.doc.insertFullLines(after ? row + 1 : row, [indent]);
  cm.setCursor(after ? row + 1 : row, indent.length);
  autoIndented = indent ? { row: after ? row + 1 : row, indent } : null;
  enterInsertMode(cm, { repeat }, vim);
});

function dropUnusedIndent(unused) {
  if (unused && line(unused.row) === unused.indent) editor.session.remove(new Range(unused.row, 0, unused.row, unused.indent.length));
}

export function endAutoIndent() {
  dropUnusedIndent(autoIndented);
  autoIndented = null;
}

export function newLine() {
  const unused = autoIndented;
  const indent = breakLine();
  const { row, column } = editor.getCursorPosition();
  if (indenting.autoindent) editor.session.remove(new Range(row, column, row, column + indentOf(line(row).slice(column)).length));
  dropUnusedIndent(unused);
  autoIndented = indent ? { row, indent } : null;
}
