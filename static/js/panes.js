// The splitters between the panes, and a phone's switch between lesson and cluster.

import { onClick, workspace } from "./socket.js";

const KEY_STEPS = { ArrowLeft: -3, ArrowUp: -3, ArrowRight: 3, ArrowDown: 3 };

for (const splitter of document.querySelectorAll(".splitter")) {
  const property = splitter.dataset.size;
  const resize = (wanted) => {
    const percent = Math.round(Math.min(Math.max(wanted, 12), 80) * 10) / 10;
    workspace.style.setProperty(property, `${percent}%`);
    splitter.setAttribute("aria-valuenow", percent);
    localStorage.setItem(property, percent);
  };
  if (localStorage.getItem(property)) resize(Number(localStorage.getItem(property)));

  splitter.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    splitter.setPointerCapture(event.pointerId);
  });
  splitter.addEventListener("pointermove", (event) => {
    if (!splitter.hasPointerCapture(event.pointerId)) return;
    const box = workspace.getBoundingClientRect();
    const top = box.top + document.querySelector(".switch").offsetHeight;
    const isUpright = splitter.getAttribute("aria-orientation") === "vertical";
    resize(100 * (isUpright ? (event.clientX - box.left) / box.width : (event.clientY - top) / box.height));
  });
  splitter.addEventListener("keydown", (event) => {
    if (event.key in KEY_STEPS) resize(Number(splitter.getAttribute("aria-valuenow")) + KEY_STEPS[event.key]);
  });
}

onClick("[data-show]", (chosen) => {
  workspace.dataset.showing = chosen.dataset.show;
  for (const button of chosen.parentElement.children) button.setAttribute("aria-pressed", button === chosen);
});
