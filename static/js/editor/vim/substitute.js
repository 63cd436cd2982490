// `:s`.

import { editor, Range } from "../area.js";
import { askKey, Complaint, notSimulated, say } from "../status.js";
import { goToRow, rowsOf } from "./lines.js";
import { matchAt, replacementFor, upTo } from "./pattern.js";
import { last, notFound, usePattern, wholeText } from "./search.js";

let previous = null;

/** Also returns the next command, after a `|`. */
function parse(argument) {
  const isNew = /^[^\w\s\\"|&]/.test(argument);
  if (!isNew && !previous) throw new Complaint("E35: No previous regular expression");
  let { pattern, replacement } = previous ?? {};
  let rest = argument;
  if (isNew) {
    [pattern, rest] = upTo(argument[0], argument.slice(1));
    [replacement, rest] = upTo(argument[0], rest ?? "", { isPattern: false });
    if (replacement.startsWith("\\=")) throw notSimulated("An expression in a replacement");
    replacement = replacement.replace(/\\.|~/g, (token) => (token === "~" ? (last.replacement ?? "") : token));
  }
  const [whole, keeps, flags, count, following] = (rest ?? "").match(/^\s*(&?)([cegiIn]*)\s*(\d*)\s*(?:\|(.*)|".*)?$/) ?? [];
  if (whole === undefined) throw new Complaint(`E488: Trailing characters: ${rest}`);
  return { pattern, replacement, flags: (keeps ? (previous?.flags ?? "") : "") + flags, count, following };
}

function findAll(regex, first, lastRow, isGlobal) {
  const text = wholeText();
  const spansLines = /\\u\{a\}|\[\^\]|\[ \\t\\n\]/.test(regex.source);
  const found = [];
  let [row, rowStart, endOfPrevious] = [0, 0, -1];
  const positionOf = (index) => {
    for (let end; (end = text.indexOf("\n", rowStart)) < index && end < text.length - 1; row++) rowStart = end + 1;
    return { row, column: index - rowStart };
  };
  for (let index = editor.session.doc.positionToIndex({ row: first, column: 0 }), match; (match = matchAt(regex, text, index)); ) {
    if (match.start >= text.length || positionOf(match.triedAt).row > lastRow) break;
    const isEmpty = match.start === match.end;
    if (!isEmpty || match.start !== endOfPrevious) {
      found.push({ ...match, range: Range.fromPoints(positionOf(match.start), positionOf(match.end)) });
    }
    endOfPrevious = match.end;
    index = match.end > match.triedAt ? match.end : match.end + (text.codePointAt(match.end) > 0xffff ? 2 : 1);
    const hasCrossed = match.text.includes("\n");
    if (hasCrossed) endOfPrevious = -1;
    else if (!isGlobal || (text[index] === "\n" && text[match.end] !== "\n" && !spansLines) || (text[match.end] === "\n" && !spansLines)) {
      index = text.indexOf("\n", match.end) + 1;
    }
  }
  return found;
}

function summary(matches, verb) {
  const [count, rows] = [matches.length, new Set(matches.map(({ range }) => range.start.row)).size];
  return `${count} ${verb[count === 1 ? 0 : 1]} on ${rows} line${rows === 1 ? "" : "s"}`;
}

function replaceAll(matches) {
  if (!matches.length) return;
  const { doc } = editor.session;
  const end = doc.createAnchor(matches.at(-1).range.end);
  for (const { range, newText } of matches.toReversed()) doc.replace(range, newText);
  goToRow(end.row);
  end.detach();
  if (matches.length > 2) say(summary(matches, ["substitution", "substitutions"]));
}

function confirmEach(matches, replacement) {
  const { doc } = editor.session;
  let grown = 0;
  const rangeOf = ({ start, end }) => Range.fromPoints(doc.indexToPosition(start + grown), doc.indexToPosition(end + grown));
  const replaceNext = () => {
    const match = matches.shift();
    doc.replace(rangeOf(match), match.newText);
    grown += match.newText.length - match.text.length;
  };
  let marker = null;
  const end = () => editor.session.removeMarker(marker);
  const askNext = () => {
    end();
    if (!matches.length) return;
    editor.selection.moveToPosition(rangeOf(matches[0]).start);
    marker = editor.session.addMarker(rangeOf(matches[0]), "search-match", "text");
    const choices = {
      y: () => (replaceNext(), askNext()),
      n: () => (matches.shift(), askNext()),
      l: () => (replaceNext(), end()),
      a: () => {
        while (matches.length) replaceNext();
        end();
      },
      q: end,
    };
    askKey(`replace with ${replacement} (y/n/a/q/l)?`, choices, end);
  };
  askNext();
}

/** Returns the command that follows it. */
export function substitute(command) {
  const { pattern, replacement, flags, count, following } = parse(command.argument);
  const caseFlag = flags.match(/[iI](?!.*[iI])/)?.[0];
  const regex = usePattern(pattern, caseFlag && { ignorecase: caseFlag === "i", smartcase: false });
  previous = { pattern: last.pattern, replacement, flags };
  last.replacement = replacement;
  const matches = findAll(regex, ...rowsOf(command, count), flags.split("g").length % 2 === 0);
  for (const match of matches) match.newText = replacementFor(match, replacement);
  if (!matches.length && !flags.includes("e") && !command.isInGlobal) throw notFound();
  if (flags.includes("n")) say(summary(matches, ["match", "matches"]));
  else if (!flags.includes("c")) replaceAll(matches);
  else if (command.isInGlobal || following) throw notSimulated("Confirming a substitution among other commands");
  else confirmEach(matches, replacement);
  return following;
}
