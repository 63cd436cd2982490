// The text area that vi and nano share: Ace, without the keys that neither of them has.

const KEPT_COMMANDS =
  /^(go(to(start|end|left|right|word\w+|line(start|end)|page\w+)|line\w+)|select(up|down|left|right|word\w+|line\w+|to(start|end|line\w+)|page\w+)|del|backspace|removeword\w+|cut|copy|paste|undo|redo|insertstring|inserttext)$/;
const element = document.getElementById("editor-text");

export const { Range } = ace.require("ace/range");
export const editor = ace.edit(element, {
  theme: "ace/theme/tomorrow_night",
  showPrintMargin: false,
  showFoldWidgets: false,
  highlightSelectedWord: false,
  // Closing quotes and brackets by itself would surprise anyone who knows vi or nano.
  behavioursEnabled: false,
  enableAutoIndent: false,
  fontSize: getComputedStyle(element).fontSize,
});
editor.commands.removeCommands(Object.values(editor.commands.byName).filter(({ name }) => !KEPT_COMMANDS.test(name)));

// vi has no line after the last line end, and nano has.
let hidesLastLineEnd = false;
let lastSet = null;
let isSetting = false;
let ownKeys = null;

export const fileType = ({ text, name }) => (text.startsWith("#!") || name.endsWith(".sh") ? "sh" : "yaml");

export function open(file) {
  editor.setKeyboardHandler(null);
  const session = new ace.EditSession("");
  session.setOptions({ useWorker: false, newLineMode: "unix", navigateWithinSoftTabs: true });
  session.setMode(`ace/mode/${fileType(file)}`);
  editor.setSession(session);
  editor.resize(true);
  hidesLastLineEnd = file.keys === "vim";
}

/** Keys that go before Ace's own, as a map from key to function. One that returns false is passed on. */
export function bindKeys(keys) {
  const { HashHandler } = ace.require("ace/keyboard/hash_handler");
  editor.keyBinding.removeKeyboardHandler(ownKeys);
  const commands = Object.entries(keys).map(([bindKey, exec]) => {
    return { name: bindKey, bindKey, exec: () => exec(), multiSelectAction: "forEach", scrollIntoView: "cursor" };
  });
  ownKeys = new HashHandler(commands);
  editor.keyBinding.addKeyboardHandler(ownKeys, 1);
}

export function text() {
  const value = editor.getValue();
  if (value === lastSet?.value) return lastSet.text;
  return value && (hidesLastLineEnd || !value.endsWith("\n")) ? `${value}\n` : value;
}

/** The editor's own undo can take it back. */
export function setText(newText) {
  const { row, column } = editor.getCursorPosition();
  lastSet = { text: newText, value: hidesLastLineEnd ? newText.replace(/\n$/, "") : newText };
  isSetting = true;
  editor.session.doc.setValue(lastSet.value);
  isSetting = false;
  editor.selection.moveTo(row, column);
}

/** The cursor and the undo history. Returns the function that puts them back, if the text is still the same. */
export function setAside() {
  const [value, cursor, undo] = [text(), editor.getCursorPosition(), editor.session.getUndoManager().toJSON()];
  return () => {
    if (text() !== value) return;
    editor.session.getUndoManager().fromJSON(undo);
    editor.gotoLine(cursor.row + 1, cursor.column);
  };
}

export const forgetUndo = () => editor.session.setUndoManager(new ace.UndoManager());

/** Hear of the learner's changes, once for each key. Returns the function that ends it. */
export function watch(listener) {
  const { session } = editor;
  let isDue = false;
  const changed = () => {
    if (isSetting || isDue) return;
    isDue = true;
    queueMicrotask(() => {
      isDue = false;
      listener();
    });
  };
  session.on("change", changed);
  return () => session.off("change", changed);
}

export const lineCount = () => editor.session.getLength();
export const line = (row) => editor.session.getLine(row);
export const lines = (first, last) => editor.session.getLines(first, last);

/** Replace whole lines, as an array's `splice` would. */
export function spliceLines(row, count, added = []) {
  const { doc } = editor.session;
  const isEmptied = count >= lineCount();
  if (added.length) doc.insertFullLines(row + count, added);
  if (isEmptied && !added.length) doc.setValue("");
  else if (count) doc.removeFullLines(row, row + count - 1);
}
