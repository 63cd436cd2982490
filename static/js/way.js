// Numbers what the request of `why request` passes, and marks where it stops. The next command puts that out.

import { onSignal, workspace } from "./socket.js";

const scene = document.querySelector(".scene");
let way = { uids: [], stops: false };

function draw() {
  if (!way.uids.length && !scene.classList.contains("way-on")) return;
  scene.classList.toggle("way-on", way.uids.length > 0);
  for (const element of scene.querySelectorAll("[data-way]")) {
    delete element.dataset.way;
    element.classList.remove("way-stop");
  }
  way.uids.forEach((uid, index) => {
    const element = scene.querySelector(`[data-uid="${CSS.escape(uid)}"]`);
    if (!element) return;
    element.dataset.way = index + 1;
    element.classList.toggle("way-stop", way.stops && index === way.uids.length - 1);
  });
}

onSignal("way", (latest) => (way = latest));
workspace.addEventListener("htmx:wsAfterMessage", draw);
