// After a button is clicked with the mouse, the keyboard goes back to the terminal, or to the editor that covers it.
// Whoever reached the button with the keyboard keeps their place, and a finger raises no keyboard.

import { workspace } from "../socket.js";
import { focusTerminal } from "./line.js";

const CLICKED = "button, [role=button], summary, a[download]";
let usesMouse = false;

function returnFocus(from) {
  const focused = document.activeElement;
  // Something else has asked for the keyboard, such as a dialog.
  if (!usesMouse || (focused !== document.body && !from(focused))) return;
  focusTerminal();
}

document.addEventListener("pointerdown", (event) => (usesMouse = event.pointerType === "mouse"), true);
document.addEventListener("keydown", () => (usesMouse = false), true);

// On the document, to come after what the button itself does.
document.addEventListener("click", ({ target }) => {
  const button = target.closest(CLICKED);
  if (!button || button.closest("form, dialog, #editor") || button.matches(".menu > summary")) return;
  if (workspace.contains(button) || button.id === "theme") returnFocus((focused) => focused.contains(button));
});

workspace.addEventListener("close", () => returnFocus((focused) => focused.matches(CLICKED)), true);
