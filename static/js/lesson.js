// Turning the lesson's steps, and the buttons on its commands.

import { command, onClick, send, workspace } from "./socket.js";

const textOf = (button) => button.closest(".command").querySelector("code");
const shownStep = () => document.querySelector("[data-step-id]")?.dataset.stepId;

onClick("[data-step]", (button) => send({ type: "turn", step: button.dataset.step, read: button.dataset.read }));
onClick("[data-run]", (button) => command({ type: "line", text: textOf(button).textContent }));

onClick("[data-copy]", (button) => {
  // The clipboard API is missing over plain HTTP, which is how a classroom reaches its server.
  getSelection().selectAllChildren(textOf(button));
  if (!document.execCommand("copy")) return;
  getSelection().removeAllRanges();
  button.dataset.label ??= button.textContent;
  button.textContent = button.dataset.done;
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
});

let step = shownStep();
workspace.addEventListener("htmx:wsAfterMessage", () => {
  if (step !== shownStep()) document.querySelector(".reading").scrollTop = 0;
  step = shownStep();
});
