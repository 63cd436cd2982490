// The commands that work on whole lines.

import { editor, line, lineCount, lines, spliceLines } from "../area.js";
import { indentOf, resize, shiftRow } from "../indenting.js";
import { Complaint, notSimulated } from "../status.js";

export const { Vim } = ace.require("ace/keyboard/vim");

export function goToRow(wanted) {
  const row = Math.max(Math.min(wanted, lineCount() - 1), 0);
  const column = Math.max(Math.min(indentOf(line(row)).length, line(row).length - 1), 0);
  editor.state.cm.setCursor(row, column);
  editor.state.cm.state.vim.lastHPos = column;
}

/** A command's first and last row. A count starts at the end of its range. */
export function rowsOf({ first, last }, count) {
  const rows = count ? [last, Math.min(last + Number(count), lineCount()) - 1] : [first, last];
  return rows.map((row) => Math.max(row, 0));
}

function registerAndRows(command) {
  const [whole, register, count] = command.argument.match(/^([a-zA-Z_"]?)\s*(\d*)$/) ?? [];
  if (whole === undefined) throw new Complaint(`E488: Trailing characters: ${command.argument}`);
  return [register, ...rowsOf(command, count)];
}

export function yankRows(register, first, last, operator = "yank") {
  Vim.getRegisterController().pushText(register, operator, `${lines(first, last).join("\n")}\n`, true);
}

export function deleteRows(register, first, last) {
  yankRows(register, first, last, "delete");
  spliceLines(first, last - first + 1);
  goToRow(first);
}

export const yank = (command) => yankRows(...registerAndRows(command));
export const remove = (command) => deleteRows(...registerAndRows(command));

export function insertAfter(row, added) {
  spliceLines(row + 1, 0, added);
  goToRow(row + added.length);
}

export function put({ last, argument, hasBang }) {
  if (!/^[\w"]?$/.test(argument)) throw notSimulated(`":put ${argument}"`);
  const text = Vim.getRegisterController().getRegister(argument).toString();
  if (!text) throw new Complaint(`E353: Nothing in register ${argument || '"'}`);
  insertAfter(hasBang ? Math.max(last - 1, -1) : last, text.replace(/\n$/, "").split("\n"));
}

export const copy = (command, target) => insertAfter(target, lines(...rowsOf(command)));

export function move(command, target) {
  const [first, last] = rowsOf(command);
  if (target >= first && target < last) throw new Complaint("E134: Cannot move a range of lines into itself");
  const moved = lines(first, last);
  if (target === last || target === first - 1) return goToRow(last);
  spliceLines(first, moved.length);
  insertAfter(target > last ? target - moved.length : target, moved);
}

export function shift(command) {
  const [whole, more, count] = command.argument.match(new RegExp(`^([${command.name}\\s]*)(\\d*)$`)) ?? [];
  if (whole === undefined) throw new Complaint(`E488: Trailing characters: ${command.argument}`);
  const [first, last] = rowsOf(command, count);
  const steps = more.split(command.name).length;
  for (let row = first; row <= last; row++) shiftRow(row, command.name === ">" ? steps : -steps);
  goToRow(last);
}

export function sort(command) {
  const { argument, hasBang } = command;
  if (/[^inu\s]/.test(argument)) throw notSimulated(`":sort ${argument}"`);
  const [first, last] = rowsOf(command);
  const folded = (text) => (argument.includes("i") ? text.toLowerCase() : text);
  const keyOf = (text) => (argument.includes("n") ? Number(text.match(/-?\d+/)?.[0] ?? -Infinity) : folded(text));
  const sorted = lines(first, last).sort((a, b) => (keyOf(a) > keyOf(b)) - (keyOf(a) < keyOf(b)));
  if (hasBang) sorted.reverse();
  const isRepeated = (text, index) => argument.includes("u") && index > 0 && folded(text) === folded(sorted[index - 1]);
  spliceLines(first, sorted.length, sorted.filter((text, index) => !isRepeated(text, index)));
  goToRow(first);
}

export function retab(command) {
  if (command.argument || command.hasBang) throw notSimulated("An argument or ! after :retab");
  const [first, last] = rowsOf(command);
  for (let row = first; row <= last; row++) {
    for (const { index, 0: run } of [...line(row).matchAll(/[ \t]+/g)].reverse()) {
      if (run.includes("\t")) resize(row, index, index + run.length, (width) => width);
    }
  }
}
