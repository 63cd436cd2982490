// The commands that are typed after a colon, or stand in ~/.vimrc.

import { editor, fileType, line, lineCount } from "../area.js";
import { Complaint, isAsking, notSimulated, say } from "../status.js";
import * as files from "./file-commands.js";
import * as lines from "./lines.js";
import { set } from "./options.js";
import { matchAt, upTo } from "./pattern.js";
import { checkRow, parseAddress, parseRange } from "./ranges.js";
import { notFound, stopHighlighting, usePattern } from "./search.js";
import { substitute } from "./substitute.js";
import { asOneCommand, holdKeysDuring, press, state } from "./typing.js";

const { Vim } = lines;
const KEY_NAMES = { esc: "<Esc>", cr: "<CR>", enter: "<CR>", space: "<Space>", bs: "<BS>", tab: "<tab>", leader: "\\" };
const mappings = [];

function targetOf({ argument }) {
  const [row, rest] = parseAddress(argument, editor.getCursorPosition().row);
  if (rest) throw new Complaint(`E488: Trailing characters: ${rest}`);
  return checkRow(row);
}

/** Visit rows that the visits themselves may move or delete. */
function visit(wanted, action) {
  let rows = wanted;
  const follow = ({ action: kind, start, end }) => {
    const first = start.column || end.column ? start.row + 1 : start.row;
    const count = end.row - start.row;
    if (!count) return;
    if (kind === "remove") rows = rows.filter((row) => row < first || row >= first + count);
    rows = rows.map((row) => (row < first ? row : row + (kind === "remove" ? -count : count)));
  };
  editor.session.on("change", follow);
  try {
    while (rows.length) {
      editor.state.cm.setCursor(rows.shift(), 0);
      action();
    }
  } finally {
    editor.session.off("change", follow);
  }
}

const between = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

function global(command) {
  const { argument, opening } = command;
  if (command.isInGlobal) throw notSimulated(":global inside :global");
  if (!/^[^\w\s\\"|]/.test(argument)) throw new Complaint("E148: Regular expression missing from :global");
  const [pattern, rest] = upTo(argument[0], argument.slice(1));
  const [regex, isInverted] = [usePattern(pattern), command.hasBang || command.name === "vglobal"];
  const matches = (text) => (matchAt(regex, `${text}\n`, 0)?.start ?? Infinity) <= text.length;
  const rows = between(...lines.rowsOf(command)).filter((row) => matches(line(row)) !== isInverted);
  if (!rows.length) throw isInverted ? new Complaint(`Pattern found in every line: ${pattern}`) : notFound();
  if (/^p?$/.test(rest ?? "")) say(rows.map((row) => `${row + 1} ${line(row)}`).join("\n"));
  else visit(rows, () => run(rest, opening, { isInGlobal: true }));
}

function normal(command) {
  if (!command.argument) throw new Complaint("E471: Argument required");
  const typeAll = () => {
    [...command.argument].forEach(press);
    if (isAsking() || state().insertMode) press("<Esc>");
  };
  if (!command.hasRange) return typeAll();
  for (const row of between(...lines.rowsOf(command))) {
    editor.state.cm.setCursor(Math.min(row, lineCount() - 1), 0);
    typeAll();
  }
}

function join(command) {
  const [first, last] = lines.rowsOf(command);
  editor.state.cm.setCursor(first, 0);
  [...`${last - first + 1}${command.hasBang ? "gJ" : "J"}`].forEach(press);
}

function map({ name, argument }) {
  const named = (keys) => keys.replace(/<(\w+)>/g, (key, inside) => KEY_NAMES[inside.toLowerCase()] ?? key);
  const [, from, to] = argument.replace(/^<silent>\s*/i, "").match(/^(\S+)\s+(.+)$/) ?? [];
  if (!from || from.startsWith(":")) throw notSimulated(`":${name} ${argument}"`);
  const context = { i: "insert", v: "visual", n: "normal" }[name.replace(/(nore)?map$/, "")];
  for (const where of context ? [context] : ["normal", "visual"]) {
    (name.includes("nore") ? Vim.noremap : Vim.map)(named(from), named(to), where);
    mappings.push([named(from), where]);
  }
}

export const forgetMappings = () => mappings.splice(0).forEach((mapping) => Vim.unmap(...mapping));

function syntax({ argument, opening }) {
  if (!["on", "enable", "off"].includes(argument)) throw notSimulated(`":syntax ${argument}"`);
  editor.session.setMode(`ace/mode/${argument === "off" ? "text" : fileType(opening.file)}`);
}

function autocmd({ argument, opening, isStarting }) {
  const [, types, command] = argument.match(/^FileType\s+(\S+)\s+(.+)$/i) ?? [];
  if (!types || !isStarting) throw notSimulated("An autocommand, except for FileType in ~/.vimrc,");
  const type = opening.file.name.match(/\.(\w+)$/)?.[1].replace("yml", "yaml");
  if (types.split(",").some((it) => it === type || (type && it === "*"))) run(command, opening, { isStarting });
}

// What a command takes: a `range`, by default the cursor's line or with `%` all lines, a `!` and an `argument`.
// With `rest`, a `|` is part of the argument. Only a `setting` may stand in ~/.vimrc.
const COMMANDS = [
  ["w[rite]", "% ! argument", files.write],
  ["wq", "% ! argument", (command) => files.write(command, { close: true })],
  ["wqa[ll] xa[ll]", "% !", files.exit],
  ["x[it] exi[t]", "% ! argument", files.exit],
  ["up[date]", "% ! argument", files.update],
  ["wa[ll]", "% !", files.update],
  ["sav[eas]", "% ! argument", (command) => files.write(command, { renames: true })],
  ["q[uit] qa[ll] quita[ll]", "!", files.quit],
  ["cq[uit]", "!", ({ opening }) => opening.close({ discards: true, hasFailed: true })],
  ["e[dit]", "! argument", files.edit],
  ["r[ead]", "range ! argument", files.read],
  ["s[ubstitute] &", "range rest", substitute],
  ["g[lobal] v[global]", "% ! rest", global],
  ["norm[al]", "range ! rest", normal],
  ["d[elete]", "range argument", lines.remove],
  ["y[ank]", "range argument", lines.yank],
  ["pu[t]", "range ! argument", lines.put],
  ["co[py] t", "range argument", (command) => lines.copy(command, targetOf(command))],
  ["m[ove]", "range argument", (command) => lines.move(command, targetOf(command))],
  ["> <", "range argument", lines.shift],
  ["j[oin]", "range !", join],
  ["sor[t]", "% ! argument", lines.sort],
  ["ret[ab]", "% ! argument", lines.retab],
  ["u[ndo]", "", () => press("u")],
  ["red[o]", "", () => press("<C-r>")],
  ["noh[lsearch]", "", stopHighlighting],
  ["se[t] setl[ocal]", "setting argument", set],
  ["sy[ntax]", "setting argument", syntax],
  ["au[tocmd]", "setting rest", autocmd],
  ["map nm[ap] im[ap] vm[ap] no[remap] nn[oremap] ino[remap] vn[oremap]", "setting argument", map],
].flatMap(([names, traits, action]) =>
  names.split(" ").map((name) => {
    return { name: name.replace(/[[\]]/g, ""), shortest: name.split("[")[0], takes: new Set(traits.split(" ")), action };
  }),
);

/** Run one command. Returns the rest of the line, or null. */
function runFirst(text, opening, context) {
  const [rows, afterRange] = parseRange(text.replace(/^[\s:]+/, ""));
  if (/^("|$)/.test(afterRange)) return rows.length && lines.goToRow(rows.at(-1)), null;
  const [typed] = afterRange.match(/^([a-zA-Z]+|.)/);
  const known = COMMANDS.find(({ name, shortest }) => name.startsWith(typed) && typed.startsWith(shortest));
  if (!known) throw new Complaint(`":${afterRange}" is no editor command, or is not simulated here`);
  const { name, takes, action } = known;
  if (context.isStarting && !takes.has("setting")) throw notSimulated(`":${name}" in ~/.vimrc`);
  const hasBang = takes.has("!") && afterRange[typed.length] === "!";
  const rest = afterRange.slice(typed.length + hasBang).trimStart();
  const [own, following] = takes.has("rest") ? [rest, null] : upTo("|", rest, { isPattern: false });
  const argument = takes.has("rest") ? own : own.trimEnd();
  if (argument && !takes.has("argument") && !takes.has("rest")) throw new Complaint(`E488: Trailing characters: ${argument}`);
  if (rows.length && !takes.has("range") && !takes.has("%")) throw new Complaint("E481: No range allowed");
  const unnamed = takes.has("%") ? [0, lineCount() - 1] : [editor.getCursorPosition().row];
  const [first, last = first] = rows.length ? rows.map(checkRow) : unnamed;
  if (first > last) throw new Complaint("E493: Backwards range given");
  if (name === "read" && context.isInGlobal) throw notSimulated(":read inside :global");
  const result = action({ ...context, name, opening, first, last, hasRange: rows.length > 0, hasBang, argument });
  if (!(result instanceof Promise)) return action === substitute ? result : following;
  const goOn = () => following && asOneCommand(() => run(following, opening));
  holdKeysDuring(result.then(() => goOn, (error) => () => say(error.message, { isError: true })));
  return null;
}

export function run(text, opening, context = {}) {
  for (let rest = text; rest; ) rest = runFirst(rest, opening, context);
}

export function runVimrc(opening) {
  const complaints = [];
  for (const [index, text] of opening.file.settings.split("\n").entries()) {
    try {
      run(text, opening, { isStarting: true });
    } catch (error) {
      if (!(error instanceof Complaint)) throw error;
      complaints.push(`~/.vimrc, line ${index + 1}: ${error.message}`);
    }
  }
  say(complaints.join("\n") || files.summary(opening.file.name, opening.text), { isError: complaints.length > 0 });
}
