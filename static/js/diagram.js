// Choosing what the diagram shows, and the selected object.

import "./clock.js";
import { focus, look } from "./focus.js";
import { keepInSight } from "./sight.js";
import { onClick, workspace } from "./socket.js";

function markSelection() {
  document.querySelector(".scene .selected")?.classList.remove("selected");
  document.querySelector(`.scene [data-address="${CSS.escape(focus.address)}"]`)?.classList.add("selected");
}

/** An object that was replaced has another uid, under which its fixes and its story are found. */
function followSelection() {
  const shown = document.querySelector("[data-shown-uid]")?.dataset;
  if (shown?.shownAddress === focus.address && shown.shownUid !== focus.uid) look({ uid: shown.shownUid });
  markSelection();
}

onClick("[data-address]", ({ dataset }) => {
  look({ uid: dataset.uid, address: dataset.address });
  document.getElementById("inspector").scrollTop = 0;
  markSelection();
});

document.getElementById("namespace").addEventListener("change", (event) => look({ namespace: event.target.value }));
document.getElementById("group-by").addEventListener("change", (event) => look({ group_by: event.target.value }));
workspace.addEventListener("htmx:wsAfterMessage", () => {
  followSelection();
  keepInSight();
});
