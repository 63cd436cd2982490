// An instructor's look at one learner: live, or command by command.

import { showLocalTimes } from "./local-time.js";
import { onClick, send, workspace } from "./socket.js";
import "./diagram.js";
import "./keep-focus.js";
import "./lens.js";
import "./motion.js";
import "./panes.js";

const [list, output, earlier, later, live] = ["inputs", "console", "earlier", "later", "live"].map((id) => document.getElementById(id));
const KEY_STEPS = { ArrowUp: -1, ArrowDown: 1 };
let version = null;
let followed = [];

const chosen = () => document.getElementById(`input-${version}`);

function mark() {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  chosen()?.setAttribute("aria-current", "true");
  live.setAttribute("aria-pressed", version === null);
  later.disabled = version === null;
  earlier.disabled = !list.children.length || chosen()?.parentElement === list.firstElementChild;
}

function choose(button) {
  version = button ? Number(button.dataset.version) : null;
  send({ type: "replay", version });
  mark();
  (button ?? list.lastElementChild)?.scrollIntoView({ block: "nearest" });
}

/** Live comes after the last command. */
function move(by) {
  const buttons = [...list.querySelectorAll("button")];
  choose(buttons[Math.max((chosen() ? buttons.indexOf(chosen()) : buttons.length) + by, 0)]);
}

onClick("[data-version]", choose);
onClick("#earlier", () => move(-1));
onClick("#later", () => move(1));
onClick("#live", () => choose(null));
list.addEventListener("keydown", (event) => {
  if (!(event.key in KEY_STEPS)) return;
  event.preventDefault();
  move(KEY_STEPS[event.key]);
  chosen()?.focus();
});

workspace.addEventListener("htmx:wsOpen", () => version !== null && send({ type: "replay", version }));
workspace.addEventListener("htmx:wsBeforeMessage", () => {
  followed = version === null ? [list, output].filter((pane) => pane.scrollHeight - pane.scrollTop - pane.clientHeight < 40) : [];
});
workspace.addEventListener("htmx:wsAfterMessage", () => {
  showLocalTimes();
  mark();
  for (const pane of followed) pane.scrollTop = pane.scrollHeight;
});
