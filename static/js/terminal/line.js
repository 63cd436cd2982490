// The line that is being typed, and ways to change it.

export const input = document.getElementById("terminal-input");

export const beforeCursor = () => input.value.slice(0, input.selectionStart);
export const afterCursor = () => input.value.slice(input.selectionEnd);
export const hasSelection = () => input.selectionStart !== input.selectionEnd;
export const moveTo = (position) => input.setSelectionRange(position, position);

/** Whether by the learner or by a script. */
export const onChange = (listener) => input.addEventListener("input", listener);

/** With `isSwitch`, the text is no edit: it is the line of the terminal that has become the active one. */
export function setLine(before, after = "", { isSwitch = false } = {}) {
  input.value = before + after;
  moveTo(before.length);
  input.dispatchEvent(Object.assign(new Event("input"), { isSwitch }));
}

/** Gives the keyboard to the line, or to the editor that covers it. */
export function focusTerminal() {
  const editor = document.getElementById("editor");
  (editor.hidden ? input : editor.querySelector(".ace_text-input"))?.focus({ preventScroll: true });
}

/** As if typed, so that Ctrl-Z takes it back. */
export function replace(start, end, text) {
  if (start === end && !text) return;
  input.setSelectionRange(start, end);
  if (document.activeElement === input && document.execCommand(text ? "insertText" : "delete", false, text)) return;
  setLine(input.value.slice(0, start) + text, input.value.slice(end));
}
