// Vim's patterns and replacements, in JavaScript's terms.

import { Complaint, notSimulated } from "../status.js";

const WORD = "[\\p{L}\\p{N}_]";
const CLASSES = { s: " \\t", d: "0-9", w: "0-9A-Za-z_", a: "A-Za-z", l: "a-z", u: "A-Z", x: "0-9A-Fa-f", o: "0-7", h: "A-Za-z_" };
const NAMED_CLASSES = {
  alnum: "0-9A-Za-z",
  alpha: CLASSES.a,
  blank: CLASSES.s,
  digit: CLASSES.d,
  lower: "\\p{Ll}",
  punct: "!-\\/:-@\\[-`\\{-~",
  space: " \\t\\r\\f\\v",
  upper: "\\p{Lu}",
  xdigit: CLASSES.x,
};
const CONTROLS = { n: "\n", t: "\t", r: "\r", e: "\x1b" };
// In each mode, the signs that are special without a backslash. A backslash turns any sign of `v`'s the other way.
const SPECIAL = { v: "^$.*[~()|+=?{@<>%&", m: "^$.*[~", M: "^$", V: "" };
const COLLECTION = /^(\^?)(\]?(?:\[:\w+:\]|\\.|[^\]])*)\]/u;

const literal = (text) => text.replace(/[^\p{L}\p{N}]/gu, (character) => `\\u{${character.codePointAt(0).toString(16)}}`);

function collection(isNegated, inside) {
  const items = inside.replace(/\[:(\w+):\]|\\([ntre\\\]^-])|(\\[dxouU]\w)|[^]/gu, (item, name, escaped, code, index) => {
    if (code || (name && !NAMED_CLASSES[name])) throw notSimulated(`"${item}" in a collection`);
    if (name) return NAMED_CLASSES[name];
    return item === "-" && index > 0 && index < inside.length - 1 ? "-" : literal(CONTROLS[escaped] ?? escaped ?? item);
  });
  return isNegated ? `[^${items}\\n]` : `[${items}]`;
}

function repetition(rest) {
  const [whole, lazy, least, comma, most] = rest.match(/^(-?)(\d*)(,?)(\d*)\\?\}/) ?? [];
  if (!whole) throw new Complaint("E554: Syntax error in \\{...}");
  const bounds = least && !comma ? least : most ? [Number(least), Number(most)].sort((a, b) => a - b) : `${least || 0},`;
  return [`{${bounds}}${lazy && "?"}`, whole.length];
}

/** A regular expression for the whole text. `matchAt` reads its matches. */
export function compile(pattern, { ignorecase = false, smartcase = false, lastReplacement = null } = {}) {
  let [rest, mode, source, groups, isAtStart, forcedCase, needsCase] = [pattern, "m", "", 0, true, "", false];
  const take = (length) => {
    const taken = rest.slice(0, length);
    rest = rest.slice(length);
    return taken;
  };

  function sign(character, isEscaped) {
    const isAtEnd = mode === "v" || isEscaped || /^(\\[cC])?($|\\[|)n&])/.test(rest);
    switch (character) {
      case "^":
        return isAtStart || mode === "v" || isEscaped ? "(?<![^\\n])" : literal("^");
      case "$":
        return isAtEnd ? "(?![^\\n])" : literal("$");
      case ".":
        return "[^\\n]";
      case "*":
        return isAtStart || source.endsWith("(?<![^\\n])") ? literal("*") : "*";
      case "=":
        return "?";
      case "(":
        return `(?<g${++groups}>`;
      case "<":
        return `(?<!${WORD})(?=${WORD})`;
      case ">":
        return `(?<=${WORD})(?!${WORD})`;
      case "~":
        if (lastReplacement === null) throw new Complaint("E33: No previous substitute regular expression");
        return literal(lastReplacement);
      case "[": {
        const found = rest.match(COLLECTION);
        if (!found?.[2]) return literal("[");
        take(found[0].length);
        return collection(found[1], found[2]);
      }
      case "{": {
        const [quantifier, length] = repetition(rest);
        take(length);
        return quantifier;
      }
      case "%":
        if (take(1) === "(") return "(?:";
      // falls through
      case "@":
      case "&":
        throw notSimulated(`"\\${character}" in a pattern`);
      default:
        return character;
    }
  }

  function letter(character) {
    const range = CLASSES[character.toLowerCase()];
    needsCase ||= "luLU".includes(character);
    if (range) return character in CLASSES ? `[${range}]` : `[^${range}\\n]`;
    if (character in CONTROLS) return literal(CONTROLS[character]);
    if (/[1-9]/.test(character)) return `\\k<g${character}>`;
    if (character === "z" && /^[se]/.test(rest)) return `(?<z${take(1)}>)`;
    if (character === "_" && /^[s.]/.test(rest)) return take(1) === "s" ? "[ \\t\\n]" : "[^]";
    if (character in SPECIAL) mode = character;
    else if ("cC".includes(character)) forcedCase = forcedCase === "c" ? "c" : character;
    else throw notSimulated(`"\\${character}" in a pattern`);
    return "";
  }

  while (rest) {
    const [token, backslash, character] = rest.match(/^(\\?)([^])/u);
    take(token.length);
    const isSpecial = SPECIAL.v.includes(character) && SPECIAL[mode].includes(character) === !backslash;
    const part = isSpecial ? sign(character, Boolean(backslash)) : backslash && /\w/.test(character) ? letter(character) : literal(character);
    source += part;
    if (part) isAtStart = /^(\||\(\?:|\(\?<g\d+>|\\u\{a\})$/.test(part);
  }
  const hasCapital = /\p{Lu}/u.test(pattern.replace(/\\./g, ""));
  const ignoresCase = forcedCase ? forcedCase === "c" : ignorecase && !(smartcase && hasCapital);
  if (ignoresCase && needsCase) throw notSimulated("\\l or \\u in a pattern that ignores case");
  try {
    return new RegExp(source, ignoresCase ? "dgiu" : "dgu");
  } catch {
    throw new Complaint(`E383: Invalid search string: ${pattern}`);
  }
}

/** The first match that is tried at this index or later, within `\zs` and `\ze`. */
export function matchAt(regex, text, index) {
  regex.lastIndex = index;
  const found = regex.exec(text);
  if (!found) return null;
  const marks = found.indices.groups ?? {};
  const start = marks.zs?.[0] ?? found.index;
  const end = Math.max(marks.ze?.[0] ?? found.index + found[0].length, start);
  return { triedAt: found.index, start, end, text: text.slice(start, end), groups: found.groups ?? {} };
}

/** Split `text/rest` at the first separator that no backslash or collection hides. The rest is null without one. */
export function upTo(separator, text, { isPattern = true } = {}) {
  for (let index = 0; index < text.length; index++) {
    if (text[index] === separator) return [text.slice(0, index), text.slice(index + 1)];
    if (text[index] === "\\" && separator === "?" && text[index + 1] === "?") text = text.slice(0, index) + text.slice(index + 1);
    else if (text[index] === "\\") index++;
    else if (text[index] === "[" && isPattern) index += text.slice(index + 1).match(COLLECTION)?.[0].length ?? 0;
  }
  return [text, null];
}

export function replacementFor(match, replacement) {
  const CASES = { u: (text) => text.toUpperCase(), l: (text) => text.toLowerCase() };
  let [next, all] = [null, null];
  return replacement.replace(/\\([^])|[^]/gu, (token, escaped) => {
    if (escaped in CASES) next = CASES[escaped];
    else if (/^[ULEe]$/.test(escaped)) all = CASES[escaped.toLowerCase()];
    else {
      if (escaped === "n") throw notSimulated("\\n in a replacement inserts a NUL (use \\r for a new line), which");
      let text = { r: "\n", t: "\t" }[escaped] ?? escaped ?? token;
      if (token === "&" || escaped === "0") text = match.text;
      else if (/^[1-9]$/.test(escaped)) text = match.groups[`g${escaped}`] ?? "";
      if (all) text = all(text);
      if (next && text) [text, next] = [text.replace(/^[^]/u, next), null];
      return text;
    }
    return "";
  });
}
