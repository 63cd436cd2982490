// The page's one socket. htmx swaps in what arrives; this sends, and hands the server's signals to their listeners.

import * as outbox from "./outbox.js";

const RETRIED_BY_HTMX = [1006, 1011, 1012, 1013];
// A message that broke a rule, or was too large for a proxy.
const REFUSALS = [1008, 1009];
const MOST_REFUSALS = 3;
const LONGEST_CANCELLED = 10_000;
const MOST_CANCELLED = 200;
export const workspace = document.getElementById("workspace");
const status = document.getElementById("connection");
const noticeBox = document.getElementById("notice");
const unsaved = new Set();
let socket = null;
let failures = 0;
let refusals = 0;
let isSignedOut = false;
let playing = { moment: null, terminal: "" };
let activeTerminal = "";
let noticeTimer;

const retryDelay = (attempt) => Math.min(250 * 2 ** attempt, 4000) * (0.5 + Math.random() / 2);
// htmx counts from 0 whenever a socket opens, even one that is turned away at once.
htmx.config.wsReconnectDelay = () => retryDelay(failures);

export function onSignal(name, listener) {
  workspace.addEventListener(`signal:${name}`, (event) => listener(event.detail));
}

function signal(name, detail) {
  workspace.dispatchEvent(new CustomEvent(`signal:${name}`, { detail }));
}

export function onClick(selector, listener) {
  workspace.addEventListener("click", (event) => {
    const element = event.target.closest(selector);
    if (element) listener(element, event);
  });
}

export function notice(text) {
  noticeBox.textContent = text;
  noticeBox.hidden = !text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (noticeBox.hidden = true), 7000);
}

/** Whether the server would take this much. If not, the learner is told. */
export function fits(blob) {
  if (blob.size <= Number(workspace.dataset.maxBytes)) return true;
  notice([blob.name, workspace.dataset.tooLarge].filter(Boolean).join(": "));
  return false;
}

/** The header says "Not saved" while any source does. */
export function markUnsaved(source, isUnsaved) {
  unsaved[isUnsaved ? "add" : "delete"](source);
  showStatus();
}

/** The terminal that gets the commands which name none. The first has the empty id, which a message leaves out. */
export const addressTo = (id) => (activeTerminal = id);
export const terminalOf = (message) => message.terminal ?? "";
/** Whether a command waits in the active terminal. */
export const isPlaying = () => playing.moment !== null && playing.terminal === activeTerminal;
export const isConnected = () => socket !== null;

export function send(message) {
  outbox.add(message);
  sendInOrder();
}

/** Send a message that must take effect once. Returns its id, or null if it is too large. */
export function command(message) {
  if (!fits(new Blob([message.text ?? ""]))) return null;
  const id = crypto.getRandomValues(new BigUint64Array(2)).join("-");
  const terminal = message.terminal ?? activeTerminal;
  send({ ...message, ...(message.type === "interrupt" && whatCtrlCStops(terminal)), id, terminal: terminal || undefined });
  return id;
}

// The server may hear of it much later, so it is told what the learner was looking at.
function whatCtrlCStops(terminal) {
  const lines = outbox.waiting().filter((it) => (it.type === "line" || it.type === "aside") && terminalOf(it) === terminal);
  for (const { id } of lines) outbox.remove(id);
  const cancels = lines.slice(0, MOST_CANCELLED).map(({ id, text }) => ({ id, text: text.slice(0, LONGEST_CANCELLED) }));
  return { playing: playing.terminal === terminal ? playing.moment : null, cancels };
}

function sendInOrder() {
  const wellFormed = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);
  // After a refusal they go one at a time, which shows the one at fault.
  if (socket) outbox.sendThrough((message) => socket.send(JSON.stringify(message, wellFormed)), refusals ? 1 : undefined);
  showStatus();
}

function showStatus() {
  const waiting = outbox.waiting();
  const whenOpen = waiting.length ? "working" : unsaved.size ? "unsaved" : "saved";
  status.dataset.state = isSignedOut ? "signed-out" : socket ? whenOpen : "connecting";
  signal("outbox", { waiting });
}

workspace.addEventListener("htmx:wsOpen", (event) => {
  socket = event.detail.socketWrapper;
  sendInOrder();
});

function disconnected() {
  socket = null;
  outbox.markAllUnsent();
  showStatus();
  signal("disconnected");
}

// Sent again for ever, it would hold up all that follows.
function countRefusal() {
  const message = outbox.oldestInFlight();
  if (!message || ++refusals < MOST_REFUSALS) return;
  refusals = 0;
  outbox.remove(message.id);
  notice(workspace.dataset.refused);
  signal("returned", { message });
}

workspace.addEventListener("htmx:wsClose", async ({ detail: { event, socketWrapper } }) => {
  if (REFUSALS.includes(event.code)) countRefusal();
  disconnected();
  if (!RETRIED_BY_HTMX.includes(event.code)) setTimeout(socketWrapper.reconnect, retryDelay(failures));
  // A refused socket gives no reason. Asking for the page shows if it is gone.
  if (++failures % 3 || isSignedOut) return;
  const page = await fetch(location.href, { method: "HEAD" }).catch(() => null);
  if (page?.status === 404 || page?.redirected) location.reload();
});

workspace.addEventListener("htmx:wsAfterMessage", () => {
  for (const element of [...document.getElementById("signals").children]) {
    element.remove();
    signal(element.dataset.signal, JSON.parse(element.value));
  }
  if (socket) failures = 0;
  sendInOrder();
});

addEventListener("beforeunload", (event) => outbox.isKept() || event.preventDefault());

outbox.onSettledElsewhere((id) => {
  signal("acknowledged", { id });
  showStatus();
});

onSignal("acknowledged", ({ id }) => {
  refusals = 0;
  outbox.remove(id);
});
onSignal("playing", (news) => (playing = news));
onSignal("notice", ({ text }) => notice(text));
onSignal("refused", ({ text }) => {
  disconnected();
  notice(text);
});
onSignal("signed-out", () => {
  isSignedOut = true;
  disconnected();
});
onSignal("start-over", () => (isSignedOut = false));
