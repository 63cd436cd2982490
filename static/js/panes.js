// The splitters between the panes, the terminal's tabs, and a phone's switch between lesson and cluster.

import { focus, look } from "./focus.js";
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

// The terminal's last line stays in sight when its pane shrinks.
for (const output of document.querySelectorAll(".console")) {
  let outputHeight = output.clientHeight;
  new ResizeObserver(() => {
    if (output.clientHeight && outputHeight > output.clientHeight) output.scrollTop += outputHeight - output.clientHeight;
    outputHeight = output.clientHeight;
  }).observe(output);
}

function press(chosen) {
  for (const button of chosen.parentElement.querySelectorAll("[aria-pressed]")) button.setAttribute("aria-pressed", button === chosen);
}

export function showPane(name) {
  workspace.dataset.showing = name;
  press(document.querySelector(`[data-show="${name}"]`));
}

export function showTab(name) {
  for (const button of document.querySelectorAll("[data-tab]")) {
    document.getElementById(button.getAttribute("aria-controls")).hidden = button.dataset.tab !== name;
  }
  press(document.querySelector(`[data-tab="${name}"]`));
  const lists = { events: name === "events", history: name === "history" };
  if (focus.events !== lists.events || focus.history !== lists.history) look(lists);
}

onClick("[data-show]", (button) => showPane(button.dataset.show));
onClick("#preview-line", () => showPane("cluster"));
onClick("[data-tab]", (button) => showTab(button.dataset.tab));
// What a command prints must not stay out of sight.
onClick("[data-run], #describe, #run-previewed", () => showTab("console"));
