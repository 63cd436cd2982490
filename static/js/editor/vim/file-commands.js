// The commands that write, read and leave.

import { notice } from "../../socket.js";
import { editor, lineCount, lines, spliceLines } from "../area.js";
import { readFile } from "../reading.js";
import { Complaint, notSimulated, say } from "../status.js";
import { goToRow, rowsOf } from "./lines.js";

const NOT_WRITTEN = "E37: No write since last change (add ! to override)";

export const summary = (name, text) => `"${name}" ${text.split("\n").length - 1}L, ${new Blob([text]).size}B`;

function nameIn({ argument, opening }) {
  if (/^(!|>>|\+)/.test(argument)) throw notSimulated(`"${argument.match(/^(!|>>|\++)/)[0]}" in place of a file name`);
  return argument.replace(/^\$HOME\b/, "~").replace(/\\(.)|%:|[%#\s$*?`]/g, (token, escaped) => {
    if (/^\s$/.test(token)) throw new Complaint("E172: Only one file name allowed");
    if (!escaped && token !== "%") throw notSimulated(`"${token}" in a file name`);
    return escaped ?? opening.file.name;
  });
}

export function write(command, { close = false, renames = false } = {}) {
  const { opening, hasBang } = command;
  const name = nameIn(command);
  if (renames && !name) throw new Complaint("E471: Argument required");
  const path = name ? opening.resolve(name) : opening.path;
  const [first, last] = rowsOf(command);
  const isWhole = first === 0 && last === lineCount() - 1;
  if (!isWhole && path === opening.path && !hasBang) throw new Complaint("E140: Use ! to write partial buffer");
  const text = isWhole ? opening.text : `${lines(first, last).join("\n")}\n`;
  // As in vim, a copy under another name does not count as saving the open file.
  const staysOpen = close && path !== opening.path && opening.isModified && !hasBang;
  const written = `${summary(name || opening.file.name, text)} written`;
  const onDone = () => say(staysOpen ? `${written}\n${NOT_WRITTEN}` : written, { isError: staysOpen });
  const onExists = () => say("E13: File exists (add ! to override)", { isError: true });
  opening.save({ path, text, close: close && !staysOpen, replaces: hasBang, renames, onDone, onExists });
}

export const update = (command) => command.opening.isModified && write(command);
export const exit = (command) => (command.opening.isModified ? write(command, { close: true }) : command.opening.close());

export function quit({ opening, hasBang }) {
  if (hasBang || !opening.isModified) return opening.close({ discards: hasBang });
  notice(document.getElementById("editor").dataset.unsaved);
  throw new Complaint(NOT_WRITTEN);
}

export function edit(command) {
  const { opening, hasBang } = command;
  const name = nameIn(command);
  if (name && opening.resolve(name) !== opening.path) throw notSimulated("Opening a second file");
  if (opening.isModified && !hasBang) throw new Complaint(NOT_WRITTEN);
  opening.revert();
  goToRow(editor.getCursorPosition().row);
  say(summary(opening.file.name, opening.text));
}

/** Returns a promise, as the file is on the server. */
export function read(command) {
  const { opening, last } = command;
  if (command.hasBang) throw notSimulated("Reading a command's output");
  const [name, { session }] = [nameIn(command) || opening.file.name, editor];
  return readFile(opening, name).then((text) => {
    if (text === null) throw new Complaint(`E484: Can't open file ${name}`);
    if (editor.session !== session) return;
    if (text) spliceLines(last + 1, 0, text.replace(/\n$/, "").split("\n"));
    goToRow(last + 1);
    say(summary(name, text));
  });
}
