// The editor's last line: its messages, and the questions that it asks. Like any real program's, they are in English.

import { editor } from "./area.js";

const message = document.getElementById("editor-message");
const form = document.getElementById("editor-prompt");
const field = form.querySelector("input");
let question = null;

/** Shown as it is, as vi or nano would. */
export class Complaint extends Error {}

export const notSimulated = (what) => new Complaint(`${what} is not simulated here`);
export const isAsking = () => question !== null;

export function say(text, { isError = false } = {}) {
  message.textContent = text;
  message.classList.toggle("stderr", isError);
}

export const refuse = (what) => say(notSimulated(what).message, { isError: true });

export function complaining(action) {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof Complaint)) throw error;
    say(error.message, { isError: true });
  }
}

/** Ask for a line of text. `history` is a list of earlier answers, which this adds to. */
export function ask(label, onAnswer, { value = "", history = [], onCancel, choices } = {}) {
  question = { onAnswer, onCancel, history, choices, recalled: history.length };
  form.querySelector("span").textContent = label;
  say("");
  form.hidden = false;
  field.value = value;
  field.focus();
}

/** Ask for one key. `choices` has a function for each. */
export const askKey = (label, choices, onCancel) => ask(label, (key) => choices[key](), { choices, onCancel });

export function dismiss() {
  question = null;
  form.hidden = true;
}

function end(answer) {
  const { onAnswer, onCancel, history } = question;
  dismiss();
  editor.focus();
  if (answer && history.at(-1) !== answer) history.push(answer);
  complaining(() => (answer === null ? onCancel?.() : onAnswer(answer)));
  editor.renderer.scrollCursorIntoView();
}

function typed() {
  if (!question?.choices) return;
  const key = field.value.toLowerCase();
  field.value = "";
  if (Object.hasOwn(question.choices, key)) end(key);
}

/** Give the open question a key, by vi's name for it. Returns whether it means something there. */
export function press(key) {
  const isVi = /^[:/?]$/.test(form.querySelector("span").textContent);
  if (key === "<Esc>" || key === "<C-c>" || key === "<C-[>" || (key === "<BS>" && isVi && !field.value)) end(null);
  else if (key === "<CR>") question.choices || end(field.value);
  else if (key === "<C-u>" || key === "<C-k>") field.value = "";
  else if (key === "<Up>" || key === "<Down>") {
    const { history, recalled } = question;
    question.recalled = Math.min(Math.max(recalled + (key === "<Up>" ? -1 : 1), 0), history.length);
    if (history.length) field.value = history[question.recalled] ?? "";
  } else return false;
  return true;
}

/** The same for a key that a mapping or a macro types. */
export function type(key) {
  if (press(key)) return;
  const character = { "<Space>": " ", "<lt>": "<" }[key] ?? key;
  if (key === "<BS>") field.value = field.value.slice(0, -1);
  else if (!/^<.+>$/.test(character)) field.value += character;
  typed();
}

const NAMES = { Escape: "<Esc>", Enter: "<CR>", Backspace: "<BS>", ArrowUp: "<Up>", ArrowDown: "<Down>" };

field.addEventListener("keydown", (event) => {
  const key = event.ctrlKey ? `<C-${event.key}>` : NAMES[event.key];
  const isBrowsersOwn = ["<C-o>", "<C-s>", "<C-r>"].includes(key);
  if (question && !event.isComposing && (press(key) || isBrowsersOwn)) event.preventDefault();
});
field.addEventListener("input", typed);
editor.on("focus", () => question && end(null));
