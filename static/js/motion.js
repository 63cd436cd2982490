// Pods visibly arrive, move and leave: each swap is animated from where they were to where they are.

import { workspace } from "./socket.js";

const TIMING = { duration: 450, easing: "ease-out" };
const scene = document.querySelector(".scene");
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
let before = null;

function positions() {
  // A crowd of tiles is not animated: measuring it would lay the page out twice for each message.
  if (reducedMotion.matches || scene.querySelector(".tally")) return null;
  if (!scene.offsetParent || !scene.querySelector("[data-waiting]")) return null;
  const pods = scene.querySelectorAll("[data-pod]");
  return new Map([...pods].map((pod) => [pod.id, { pod, x: pod.offsetLeft, y: pod.offsetTop, width: pod.offsetWidth }]));
}

function fadeOut({ pod, x, y, width }) {
  const ghost = Object.assign(document.createElement("div"), { className: `${pod.className} button ghost`, inert: true });
  ghost.classList.remove("selected");
  ghost.append(...pod.children);
  Object.assign(ghost.style, { left: `${x}px`, top: `${y}px`, width: `${width}px` });
  scene.append(ghost);
  ghost.animate({ opacity: 0, scale: 0.6 }, TIMING).onfinish = () => ghost.remove();
}

workspace.addEventListener("htmx:wsBeforeMessage", () => (before = positions()));

workspace.addEventListener("htmx:wsAfterMessage", () => {
  const after = before && positions();
  if (!after) return;
  for (const [id, { pod, x, y }] of after) {
    const was = before.get(id);
    if (!was) pod.animate({ opacity: [0, 1], translate: ["0 -1.5rem", "0 0"] }, TIMING);
    else if (was.x !== x || was.y !== y) pod.animate({ translate: [`${was.x - x}px ${was.y - y}px`, "0 0"] }, TIMING);
  }
  for (const [id, was] of before) {
    if (!after.has(id)) fadeOut(was);
  }
});
