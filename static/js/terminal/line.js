// The line that is being typed, and ways to change it.

export const input = document.getElementById("terminal-input");

export const beforeCursor = () => input.value.slice(0, input.selectionStart);
export const afterCursor = () => input.value.slice(input.selectionEnd);
export const hasSelection = () => input.selectionStart !== input.selectionEnd;
export const moveTo = (position) => input.setSelectionRange(position, position);

/** Whether by the learner or by a script. */
export const onChange = (listener) => input.addEventListener("input", listener);

export function setLine(before, after = "") {
  input.value = before + after;
  moveTo(before.length);
  input.dispatchEvent(new Event("input"));
}

/** As if typed, so that Ctrl-Z takes it back. */
export function replace(start, end, text) {
  if (start === end && !text) return;
  input.setSelectionRange(start, end);
  if (document.activeElement === input && document.execCommand(text ? "insertText" : "delete", false, text)) return;
  setLine(input.value.slice(0, start) + text, input.value.slice(end));
}
