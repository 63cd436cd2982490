// What Tab, Backspace, Enter and a shift do with white space, under vi's options. nano's settings map onto them.

import { editor, line, Range } from "./area.js";

const DEFAULTS = { expandtab: true, tabstop: 2, shiftwidth: 2, softtabstop: 0, autoindent: false, smarttab: false };

export const indenting = { ...DEFAULTS };
export const resetIndenting = () => Object.assign(indenting, DEFAULTS);
export const indentOf = (text) => text.match(/^[ \t]*/)[0];
export const shiftWidth = () => indenting.shiftwidth || indenting.tabstop;

export function widthOf(text) {
  const { tabstop } = indenting;
  return [...text].reduce((width, character) => width + (character === "\t" ? tabstop - (width % tabstop) : 1), 0);
}

/** The white space that leads from one screen column to another. */
export function blanks(from, to) {
  const { expandtab, tabstop } = indenting;
  const tabs = expandtab ? 0 : Math.floor(to / tabstop) - Math.floor(from / tabstop);
  return "\t".repeat(tabs) + " ".repeat(tabs ? to % tabstop : to - from);
}

/** Give the white space between two columns of a row another width. */
export function resize(row, start, end, newWidth) {
  const from = widthOf(line(row).slice(0, start));
  const width = newWidth(widthOf(line(row).slice(0, end)) - from);
  editor.session.replace(new Range(row, start, row, end), blanks(from, from + Math.max(width, 0)));
}

export function shiftRow(row, steps, column = 0) {
  const rest = line(row).slice(column);
  if (rest) resize(row, column, column + indentOf(rest).length, (width) => width + steps * shiftWidth());
}

function atCursor() {
  const { row, column } = editor.getCursorPosition();
  const before = line(row).slice(0, column);
  const start = before.replace(/[ \t]+$/, "").length;
  const soft = indenting.softtabstop < 0 ? shiftWidth() : indenting.softtabstop;
  return { row, column, start, width: widthOf(before), step: indenting.smarttab && !start ? shiftWidth() : soft };
}

export function insertTab() {
  const { row, column, start, width, step } = atCursor();
  const stop = step || indenting.tabstop;
  const added = stop - (width % stop);
  if (indenting.expandtab) editor.insert(" ".repeat(added));
  else if (step) resize(row, start, column, (before) => before + added);
  else editor.session.insert({ row, column }, "\t");
}

/** Returns false where Backspace is to delete one character. */
export function deleteSoftTab() {
  const { row, column, start, width, step } = atCursor();
  if (!step || start === column || !editor.selection.isEmpty()) return false;
  resize(row, start, column, (before) => before - (width % step || step));
  return true;
}

/** Returns the indent that the new line was given. */
export function breakLine() {
  const { row, column } = editor.getCursorPosition();
  const indent = indenting.autoindent ? blanks(0, widthOf(indentOf(line(row).slice(0, column)))) : "";
  editor.insert("\n");
  if (indent) editor.session.insert(editor.getCursorPosition(), indent);
  return indent;
}
