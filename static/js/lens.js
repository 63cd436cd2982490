// Lights up what a typed selector matches, or the owner, Service or rule that is pointed at.

import { look } from "./focus.js";
import { onSignal, workspace } from "./socket.js";

const scene = document.querySelector(".scene");
const result = document.getElementById("lens-result");
let typed = { uids: null, error: "" };
let pointedId = null;
let typingTimer;

function light() {
  const pointed = document.getElementById(pointedId)?.dataset.lights.split(" ");
  const uids = new Set(pointed ?? typed.uids);
  uids.delete("");
  scene.classList.toggle("lens-on", Boolean(pointed ?? typed.uids));
  let count = 0;
  for (const element of scene.querySelectorAll("#nodes [data-uid]")) {
    count += element.classList.toggle("lit", uids.has(element.dataset.uid) || uids.has(element.dataset.owner));
  }
  if (!pointed) result.textContent = typed.error || (typed.uids ? `${result.dataset.count} ${count}` : "");
}

function point(event) {
  const id = event.target.closest("[data-lights]")?.id ?? null;
  if (id === pointedId) return;
  pointedId = id;
  light();
}

document.getElementById("lens").addEventListener("input", (event) => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => look({ selector: event.target.value }), 200);
});

workspace.addEventListener("pointerover", point);
workspace.addEventListener("focusin", point);
onSignal("lens", (lens) => (typed = lens));
workspace.addEventListener("htmx:wsAfterMessage", light);
