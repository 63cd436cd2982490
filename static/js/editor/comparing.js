// Shows two texts side by side, so that the learner can choose between them.

const conflict = document.getElementById("conflict-dialog");

function fill(element, text, other) {
  const shared = other === null ? null : new Set(other.split("\n"));
  const lines = text.split("\n").map((line) => {
    const tag = shared && !shared.has(line) ? "mark" : "span";
    return Object.assign(document.createElement(tag), { textContent: `${line}\n` });
  });
  element.replaceChildren(lines.reduce((all, line) => (all.append(line), all), new DocumentFragment()));
}

/** Lines that only one side has are marked. The second text may be null. */
export function compare(dialog, path, first, second) {
  const [left, right] = dialog.querySelectorAll("pre");
  dialog.querySelector("h2 code").textContent = path;
  fill(left, first, second);
  fill(right, second ?? "", first);
  right.closest("section").hidden = second === null;
}

/** Open a dialog, and call the listener that its chosen button's value names. */
export function choose(dialog, listeners) {
  dialog.querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    listeners[event.submitter.value]?.();
    listeners.afterwards?.();
  };
  dialog.oncancel = () => setTimeout(() => listeners.afterwards?.());
  if (!dialog.open) dialog.showModal();
}

export function askAboutConflict(path, mine, theirs, listeners) {
  compare(conflict, path, mine, theirs);
  choose(conflict, listeners);
}

export const closeConflict = () => conflict.close();
