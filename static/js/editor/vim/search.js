// `/`, `?`, `n` and `*`, and the last pattern, which `:s` and `:g` share with them.

import { editor, line, Range } from "../area.js";
import { Complaint, notSimulated, say } from "../status.js";
import { options } from "./options.js";
import { compile, matchAt, upTo } from "./pattern.js";

export const last = { pattern: null, isForward: true, replacement: null, highlighted: null, isExact: false };

/** As vi sees it: every line has its end. */
export const wholeText = () => `${editor.getValue()}\n`;

/** An empty pattern is the last one. `caseOptions` go before the editor's. */
export function usePattern(pattern, caseOptions = {}) {
  if (!pattern && last.pattern === null) throw new Complaint("E35: No previous regular expression");
  const isExact = !pattern && last.isExact;
  const regex = compile(pattern || last.pattern, {
    ...options,
    ...(isExact && { smartcase: false }),
    ...caseOptions,
    lastReplacement: last.replacement,
  });
  Object.assign(last, { pattern: pattern || last.pattern, isExact, highlighted: regex });
  editor.renderer.updateBackMarkers();
  return regex;
}

export const notFound = () => new Complaint(`E486: Pattern not found: ${last.pattern}`);

function* matchesIn(regex, text) {
  for (let index = 0, match; (match = matchAt(regex, text, index)) && match.start < text.length; ) {
    yield match;
    index = match.end > match.triedAt ? match.end : match.end + (text.codePointAt(match.end) > 0xffff ? 2 : 1);
  }
}

/** The position of the next match after one, or before it. */
export function find(pattern, { row, column }, isForward) {
  const [text, { doc }] = [wholeText(), editor.session];
  const here = doc.positionToIndex({ row, column });
  // The cursor cannot stand on a line's end, so a match there counts as on the last character.
  const standing = (index) => (text[index] === "\n" && index > 0 && text[index - 1] !== "\n" ? index - 1 : index);
  const starts = [...matchesIn(usePattern(pattern), text)].map((match) => match.start);
  if (!starts.length) throw notFound();
  const next = isForward ? starts.find((start) => standing(start) > here) : starts.findLast((start) => start < here);
  const [end, otherEnd] = isForward ? ["BOTTOM", "TOP"] : ["TOP", "BOTTOM"];
  if (next === undefined && !options.wrapscan) {
    throw new Complaint(`E38${isForward ? 5 : 4}: Search hit ${end} without match for: ${last.pattern}`);
  }
  say(next === undefined ? `search hit ${end}, continuing at ${otherEnd}` : `${isForward ? "/" : "?"}${last.pattern}`);
  return doc.indexToPosition(next ?? starts.at(isForward ? 0 : -1));
}

/** Take what was typed after `/` or `?`. */
export function startSearch(typed, isForward) {
  const [pattern, offset] = upTo(isForward ? "/" : "?", typed);
  if (offset) throw notSimulated(`An offset after the pattern ("${offset}")`);
  usePattern(pattern);
  last.isForward = isForward;
}

/** For `*` and `#`. Returns where the word begins. */
export function startWordSearch({ row, column }, { forward, isWhole }) {
  const after = (pattern) => [...line(row).matchAll(pattern)].find((it) => it.index + it[0].length > column);
  const [keyword, other] = [after(/[\p{L}\p{N}_]+/gu), after(/\S+/g)];
  if (!other) throw new Complaint("E348: No string under cursor");
  const pattern = keyword ? (isWhole ? `\\<${keyword[0]}\\>` : keyword[0]) : other[0].replace(/[\\/.*$^~[]/g, "\\$&");
  Object.assign(last, { pattern, isForward: forward, isExact: true });
  return { row, column: (keyword ?? other).index };
}

export function stopHighlighting() {
  last.highlighted = null;
  editor.renderer.updateBackMarkers();
}

/** One of Ace's dynamic markers. */
export const highlighter = () => ({
  update(html, layer, session, config) {
    if (!options.hlsearch || !last.highlighted) return;
    for (let row = config.firstRow; row <= config.lastRow; row++) {
      for (const { start, end } of matchesIn(last.highlighted, line(row))) {
        layer.drawSingleLineMarker(html, new Range(row, start, row, end).toScreenRange(session), "search-match", config);
      }
    }
  },
});
