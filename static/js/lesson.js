// Turning the lesson's steps, and the buttons on its commands.

import { command, onClick, onSignal, send, workspace } from "./socket.js";
import { activateForCommand } from "./terminal/list.js";

const REVEAL_DELAY_MS = 1500;
const textOf = (button) => button.closest(".command").querySelector("code");
const isSecondClick = (event) => event.detail > 1;
const shownStep = () => document.querySelector("[data-step-id]")?.dataset.stepId;

function unfold(details) {
  details.open = true;
  details.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

onClick("[data-step]", (button) => send({ type: "turn", step: button.dataset.step, read: button.dataset.read }));
// The link has just taken the place of Finish, whose page would be skipped.
onClick("a#next", (_, event) => isSecondClick(event) && event.preventDefault());
onClick("[data-restart]", (button, event) => {
  if (!isSecondClick(event)) command({ type: "restart", step: button.dataset.restart });
});
onClick("[data-run]", (button, event) => {
  if (isSecondClick(event)) return;
  // Restarting a step runs all of its commands, which may be none.
  const lines = [...button.closest(".command").querySelectorAll("code")].map((code) => code.textContent);
  if (lines.length) activateForCommand(lines[0]);
  for (const text of lines) command({ type: "line", text });
});

// The output comes first, and then the explanation.
onSignal("revealed", ({ step }) => {
  const reveal = document.getElementById("reveal");
  if (step === shownStep() && !reveal.open) setTimeout(() => unfold(reveal), REVEAL_DELAY_MS);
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

onClick("#step details:not([open]) > summary", ({ parentElement: details }) => {
  requestAnimationFrame(() => unfold(details));
  if (details.id === "reveal") send({ type: "reveal", step: shownStep() });
});

// A reconnection draws the step again.
const folds = () => [...document.querySelectorAll("#step details")];
let before = { step: shownStep(), open: [] };
workspace.addEventListener("htmx:wsBeforeMessage", () => (before = { step: shownStep(), open: folds().map((it) => it.open) }));
workspace.addEventListener("htmx:wsAfterMessage", () => {
  if (before.step !== shownStep()) document.querySelector(".reading").scrollTop = 0;
  else if (before.open.length === folds().length) folds().forEach((it, index) => (it.open ||= before.open[index]));
});
