// Turning the lesson's steps, and the buttons on its commands.

import { command, onClick, send, workspace } from "./socket.js";

const textOf = (button) => button.closest(".command").querySelector("code");
const shownStep = () => document.querySelector("[data-step-id]")?.dataset.stepId;

onClick("[data-step]", (button) => send({ type: "turn", step: button.dataset.step, read: button.dataset.read }));
onClick("[data-run]", (button) => command({ type: "line", text: textOf(button).textContent }));

// Once the learner has predicted and run the step's last command, the explanation spoils nothing.
onClick("#step > article > .command [data-run]", (button) => {
  const reveal = document.getElementById("reveal");
  const isLast = [...document.querySelectorAll("#step > article > .command")].at(-1).contains(button);
  if (isLast && document.querySelector('#choices [aria-pressed="true"]')) setTimeout(() => (reveal.open = true), 1500);
});

onClick("[data-copy]", (button) => {
  // The clipboard API is missing over plain HTTP, which is how a classroom reaches its server.
  getSelection().selectAllChildren(textOf(button));
  if (!document.execCommand("copy")) return;
  getSelection().removeAllRanges();
  button.dataset.label ??= button.textContent;
  button.textContent = button.dataset.done;
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
});

workspace.addEventListener(
  "toggle",
  ({ target }) => target.matches("#step details[open]") && target.scrollIntoView({ block: "nearest", behavior: "smooth" }),
  true,
);

let step = shownStep();
workspace.addEventListener("htmx:wsAfterMessage", () => {
  if (step !== shownStep()) document.querySelector(".reading").scrollTop = 0;
  step = shownStep();
});
