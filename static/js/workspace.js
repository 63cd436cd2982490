// Starts the workspace's modules, and wires the buttons that only send a message.

import { waiting } from "./outbox.js";
import { command, onClick, send, workspace } from "./socket.js";
import { active } from "./terminal/list.js";
import "./diagram.js";
import "./editor.js";
import "./files.js";
import "./keep-focus.js";
import "./lens.js";
import "./lesson.js";
import "./motion.js";
import "./panes.js";
import "./signed-out.js";
import "./terminal.js";
import "./unsent.js";
import "./way.js";

onClick("[data-send]", (button) => send(JSON.parse(button.dataset.send)));
onClick("[data-command]", (button) => command(JSON.parse(button.dataset.command)));
onClick("[data-line]", (button) => command({ type: "line", text: button.dataset.line }));
onClick("[data-aside]", (button) => command({ type: "aside", text: button.dataset.aside }));
onClick("[data-preview]", (button) => send({ type: "preview", text: button.dataset.preview, is_fix: true, terminal: active.id }));
// A second click, before the first has been answered, means the change before.
const isUndoing = () => waiting().some(({ type }) => type === "undo" || type === "redo");
onClick("[data-undo]", ({ dataset }) => command({ type: "undo", before: dataset.undo, last: isUndoing() ? "" : dataset.last }));
onClick("#reset", () => document.getElementById("reset-dialog").showModal());
