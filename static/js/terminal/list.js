// The sandbox's terminals, and which of them this page shows. One counts as open or closed as soon as the learner
// asks, so that both work without a connection.

import { storageKey } from "../kept.js";
import * as outbox from "../outbox.js";
import { addressTo, command, notice, onSignal, terminalOf } from "../socket.js";

const KEY = storageKey("terminals");
const section = document.getElementById("terminal");
export const panes = [...section.querySelectorAll(".console")];
const fresh = (id, number) => ({ id, number, label: "", job: "", is_idle: true, takes_lines: true });
const remembered = JSON.parse(sessionStorage.getItem(KEY)) ?? { numbers: [["", 1]], recent: [] };
const listeners = { leave: [], enter: [], change: [] };
/** As the server last listed them. */
let listed = remembered.numbers.map(([id, number]) => fresh(id, number));
/** The ids in the order of their last use, that of the active terminal first. */
let recent = remembered.recent;
export const terminals = [];
/** A copy of the one that has the command line and the buttons. */
export const active = {};

export const onLeave = (listener) => listeners.leave.push(listener);
export const onEnter = (listener) => listeners.enter.push(listener);
export const onListChange = (listener) => listeners.change.push(listener);
export const paneOf = ({ number }) => panes[number - 1];
export const find = (id) => terminals.find((terminal) => terminal.id === id);
/** The active one first. */
export const byLastUse = () => [...new Set([...recent.map(find).filter(Boolean), ...terminals])];

const waiting = (type) => outbox.waiting().filter((message) => message.type === type);
const freeNumber = (taken) => panes.findIndex((_, index) => !taken.some(({ number }) => number === index + 1)) + 1;

/** With those that are being opened. One that is being closed keeps its number until the server agrees. */
function numbered() {
  const all = [...listed];
  for (const { id } of waiting("open-terminal")) {
    if (freeNumber(all) && !all.some((terminal) => terminal.id === id)) all.push(fresh(id, freeNumber(all)));
  }
  return all.sort((a, b) => a.number - b.number);
}

// So that a line typed straight after a reload goes to the same terminal.
const remember = () => sessionStorage.setItem(KEY, JSON.stringify({ numbers: listed.map(({ id, number }) => [id, number]), recent }));

function update() {
  const closing = waiting("close-terminal").map(terminalOf);
  const before = JSON.stringify([terminals, active.id]);
  terminals.splice(0, Infinity, ...numbered().filter(({ id }) => !closing.includes(id)));
  const order = byLastUse();
  if (before === JSON.stringify([terminals, order[0].id])) return;
  const isSwitch = order[0].id !== active.id;
  if (isSwitch) for (const listener of listeners.leave) listener();
  Object.assign(active, order[0]);
  recent = order.map(({ id }) => id);
  addressTo(active.id);
  remember();
  for (const listener of [...listeners.change, ...(isSwitch ? listeners.enter : [])]) listener();
}

export function activate(id) {
  recent = [id, ...recent];
  update();
}

/** Stays in the active terminal if that will do, or else goes to another that is free. Returns whether it found one. */
export function activateFor(need) {
  const terminal = active[need] ? active : byLastUse().find((other) => other.is_idle);
  if (terminal) activate(terminal.id);
  return Boolean(terminal);
}

/** A lesson's command must not end up in a watch, or kubectl in a pod's shell. */
export function activateForCommand(text) {
  if (active.job === "pod" && /^(kubectl|k)\s/.test(text)) activateFor("is_idle");
  else if (!activateFor("takes_lines") && active.job === "watch") openTerminal();
}

export function openTerminal() {
  if (freeNumber(numbered())) activate(command({ type: "open-terminal" }));
  else notice(section.dataset.full);
}

onSignal("terminals", (news) => {
  listed = news.terminals;
  update();
  remember();
});
onSignal("outbox", update);
update();
