// The line numbers before a command. Rows count from 0, so line 0, which is before the first, is -1.

import { editor, line, lineCount } from "../area.js";
import { Complaint } from "../status.js";
import { upTo } from "./pattern.js";
import { find } from "./search.js";

function markedRow(name) {
  const position = editor.state.cm.state.vim.marks[name]?.find();
  if (!position) throw new Complaint("E20: Mark not set");
  return position.line;
}

/** The row, which is undefined if the text names none, and the rest of the text. */
export function parseAddress(text, current) {
  let [token, row] = [text.match(/^\s*(\d+|[.$/?]|'.|)/), undefined];
  let rest = text.slice(token[0].length);
  const [, base] = token;
  if (base === "/" || base === "?") {
    const [pattern, after] = upTo(base, rest);
    row = find(pattern, { row: current, column: base === "/" ? line(current).length : 0 }, base === "/").row;
    rest = after ?? "";
  } else if (base) row = { ".": current, $: lineCount() - 1 }[base] ?? (base[0] === "'" ? markedRow(base[1]) : base - 1);
  while ((token = rest.match(/^\s*(?:([-+])(\d*)|(\d+))/))) {
    row = (row ?? current) + (token[1] === "-" ? -1 : 1) * Number(token[3] ?? (token[2] || 1));
    rest = rest.slice(token[0].length);
  }
  return [row, rest.trimStart()];
}

/** The rows that a command line begins with, of which there may be none, and the rest of it. */
export function parseRange(text) {
  let current = editor.getCursorPosition().row;
  let rest = text.replace(/^%/, "1,$$").replace(/^\*/, "'<,'>");
  const rows = [];
  for (let row; ; rest = rest.slice(1)) {
    [row, rest] = parseAddress(rest, current);
    const hasMore = /^[,;]/.test(rest);
    if (row !== undefined || hasMore || rows.length) rows.push(row ?? current);
    if (!hasMore) return [rows.slice(-2), rest];
    if (rest[0] === ";") current = rows.at(-1);
  }
}

export function checkRow(row) {
  if (!(row >= -1 && row < lineCount())) throw new Complaint("E16: Invalid range");
  return row;
}
