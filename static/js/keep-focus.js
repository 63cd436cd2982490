// A swap replaces elements, and would otherwise drop the keyboard's place.

import { workspace } from "./socket.js";

let focusedId;
workspace.addEventListener("htmx:wsBeforeMessage", () => (focusedId = document.activeElement.id));
workspace.addEventListener("htmx:wsAfterMessage", () => {
  if (focusedId && document.activeElement === document.body) {
    document.getElementById(focusedId)?.focus({ preventScroll: true });
  }
});
