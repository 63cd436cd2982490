// Types keys as if the learner had: for `:normal`, and for those that were held back while a file was fetched.

import { editor } from "../area.js";
import { complaining, isAsking, type } from "../status.js";
import { Vim } from "./lines.js";

const { handleKey } = Vim;
const ACE_KEYS = { "<CR>": 13, "<BS>": 8, "<tab>": 9, "<Del>": 46, "<Left>": 37, "<Up>": 38, "<Right>": 39, "<Down>": 40 };
let held = null;
let depth = 0;
let startsChange = true;

export const state = () => editor.state.cm.state.vim;

// Every key comes through here, also those of mappings and macros.
Vim.handleKey = (cm, key, origin) => {
  if (held) return held.push(key) > 0;
  if (isAsking()) return type(key), true;
  if (!depth && !state().insertMode) startsChange = true;
  return nested(() => handleKey(cm, key, origin));
};

function nested(action) {
  depth++;
  try {
    return action();
  } finally {
    depth--;
  }
}

/** Run a command from the last line as Ace runs a key's. */
export function asOneCommand(action) {
  const { cm } = editor.state;
  return cm.operation(() => {
    cm.curOp.isVimOp = true;
    return nested(() => complaining(action));
  });
}

export function press(key) {
  if (Vim.handleKey(editor.state.cm, key, "mapping") || !state().insertMode) return;
  const character = key === "<Space>" ? " " : key;
  if (key in ACE_KEYS) editor.keyBinding.onCommandKey({ preventDefault() {}, stopPropagation() {} }, 0, ACE_KEYS[key]);
  else if (!/^<.+>$/.test(character)) editor.state.cm.operation(() => editor.insert(character), true);
}

/** Returns whether it has to wait. A phone or an input method sends several characters at once, which are no one key. */
export function holdText(text) {
  for (const character of held ? text : "") held.push(character === "\n" ? "<CR>" : character === " " ? "<Space>" : character);
  return held !== null;
}

export async function holdKeysDuring(promise) {
  const { session } = editor;
  held = [];
  const afterwards = await promise;
  const keys = held;
  held = null;
  if (editor.session !== session) return;
  afterwards();
  keys.forEach(press);
}

/** In vi, `u` takes back one whole command, with all that it inserted. */
export function undoByCommand() {
  const manager = editor.session.getUndoManager();
  const add = manager.add.bind(manager);
  manager.add = (delta, _, session) => {
    add(delta, !startsChange, session);
    startsChange = false;
  };
}
