// `:set`.

import { editor } from "../area.js";
import { indenting, resetIndenting } from "../indenting.js";
import { Complaint, say } from "../status.js";

const SHORT_NAMES = {
  ai: "autoindent",
  bs: "backspace",
  cp: "compatible",
  cul: "cursorline",
  enc: "encoding",
  et: "expandtab",
  hls: "hlsearch",
  ic: "ignorecase",
  nu: "number",
  rnu: "relativenumber",
  scs: "smartcase",
  sta: "smarttab",
  sts: "softtabstop",
  sw: "shiftwidth",
  ts: "tabstop",
  ws: "wrapscan",
};
const DEFAULTS = {
  ...resetIndenting(),
  cursorline: true,
  hlsearch: false,
  ignorecase: false,
  list: false,
  number: true,
  paste: false,
  relativenumber: false,
  smartcase: false,
  wrap: false,
  wrapscan: true,
};
// Common in a ~/.vimrc, and true of this editor as it is.
const ALREADY_SO = /^(no(cp|compatible)|(bs|backspace)=(2|indent,eol,start)|(enc|encoding)=utf-?8)$/;
const OFF_WHILE_PASTING = { autoindent: false, expandtab: false, smarttab: false, softtabstop: 0 };
const LEAST = { tabstop: 1, shiftwidth: 0, softtabstop: -Infinity };
const WIDEST = 100;
let beforePasting = null;

export const options = { ...DEFAULTS };

function apply() {
  for (const name of Object.keys(indenting)) indenting[name] = options[name];
  editor.setOptions({
    tabSize: options.tabstop,
    wrap: options.wrap,
    showGutter: options.number || options.relativenumber,
    relativeLineNumbers: options.relativenumber,
    showInvisibles: options.list,
    highlightActiveLine: options.cursorline,
  });
  editor.renderer.updateBackMarkers();
}

export function resetOptions() {
  Object.assign(options, DEFAULTS);
  apply();
}

function assign(name, value) {
  if (name === "paste" && value !== options.paste) {
    if (value) beforePasting = Object.fromEntries(Object.keys(OFF_WHILE_PASTING).map((it) => [it, options[it]]));
    Object.assign(options, value ? OFF_WHILE_PASTING : beforePasting);
  }
  options[name] = value;
}

const shown = (name) => (name in LEAST ? `${name}=${options[name]}` : `${options[name] ? "" : "no"}${name}`);

/** Returns what to show, if the word asks for a value. */
function setOne(word) {
  const [, prefix, given, suffix] = word.match(/^(no|inv)?([a-z]*)(.*)$/);
  const name = SHORT_NAMES[given] ?? given;
  if (word === "all&") return resetOptions();
  if (ALREADY_SO.test(word)) return;
  if (!Object.hasOwn(options, name)) throw new Complaint(`The option "${word}" is unknown, or not simulated here`);
  if (suffix === "?" || (name in LEAST && !suffix && !prefix)) return shown(name);
  if (suffix === "&") return assign(name, DEFAULTS[name]);
  if (!(name in LEAST) && (suffix === "" || suffix === "!")) {
    return assign(name, suffix || prefix === "inv" ? !options[name] : !prefix);
  }
  const [, operator, digits] = suffix.match(/^([-+]?)[=:](.*)$/) ?? [];
  if (!(name in LEAST) || prefix || digits === undefined) throw new Complaint(`E474: Invalid argument: ${word}`);
  if (!/^-?\d+$/.test(digits)) throw new Complaint(`E521: Number required after =: ${word}`);
  const value = operator ? options[name] + Number(`${operator}1`) * digits : Number(digits);
  if (value < LEAST[name]) throw new Complaint(`E487: Argument must be positive: ${word}`);
  if (value > WIDEST) throw new Complaint(`A width over ${WIDEST} is not simulated here: ${word}`);
  assign(name, value);
}

export function set({ argument }) {
  const words = argument.replace(/".*/, "").replace(/\s+(?=[=?])/g, "").split(/\s+/).filter(Boolean);
  const answers = words.length ? [] : Object.keys(options).filter((name) => options[name] !== DEFAULTS[name]).map(shown);
  let failure = null;
  // Real vim knows most options that this one does not, so those after such a one still count.
  for (const word of words) {
    try {
      answers.push(setOne(word));
    } catch (error) {
      failure ??= error;
    }
  }
  apply();
  if (failure) throw failure;
  say(answers.filter(Boolean).join("  "));
}
