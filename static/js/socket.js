// The page's one socket. htmx swaps in what arrives; this sends, and hands the server's signals to their listeners.

// Well under what the server lets a tab queue.
const MOST_IN_FLIGHT = 100;
export const workspace = document.getElementById("workspace");
const status = document.getElementById("connection");
const noticeBox = document.getElementById("notice");
const unacknowledged = new Map();
let unsent = [];
let socket = null;
let failures = 0;
let noticeTimer;

htmx.config.wsReconnectDelay = (attempt) => Math.min(250 * 2 ** attempt, 4000) * (0.5 + Math.random() / 2);

export function onSignal(name, listener) {
  workspace.addEventListener(`signal:${name}`, (event) => listener(event.detail));
}

export function onClick(selector, listener) {
  workspace.addEventListener("click", (event) => {
    const element = event.target.closest(selector);
    if (element) listener(element);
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
  notice(workspace.dataset.tooLarge);
  return false;
}

export function send(message) {
  unsent.push(message);
  sendInOrder();
}

/**
 * Send input for the sandbox, again after each reconnection until it is acknowledged. Its id makes it run once.
 * Returns the id, or null if the input is too large.
 */
export function command(message) {
  if (!fits(new Blob([message.text ?? ""]))) return null;
  const id = crypto.getRandomValues(new BigUint64Array(2)).join("-");
  send({ ...message, id });
  showStatus();
  return id;
}

function sendInOrder() {
  while (socket && unsent.length && unacknowledged.size < MOST_IN_FLIGHT) {
    const message = unsent.shift();
    // What came before a reset must not run after it.
    if (message.type === "reset") unacknowledged.clear();
    if (message.id) unacknowledged.set(message.id, message);
    socket.send(JSON.stringify(message, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)));
  }
}

function showStatus() {
  status.dataset.state = !socket ? "connecting" : unacknowledged.size ? "working" : "saved";
}

workspace.addEventListener("htmx:wsOpen", (event) => {
  socket = event.detail.socketWrapper;
  failures = 0;
  sendInOrder();
});

function disconnected() {
  socket = null;
  unsent = [...unacknowledged.values(), ...unsent];
  unacknowledged.clear();
  showStatus();
}

workspace.addEventListener("htmx:wsClose", async () => {
  disconnected();
  // A refused socket gives no reason. Asking for the page renews a session that ended, and shows if it is gone.
  if (++failures % 3) return;
  const page = await fetch(location.href, { method: "HEAD" }).catch(() => null);
  if (page?.status === 404 || page?.redirected) location.reload();
});

workspace.addEventListener("htmx:wsAfterMessage", () => {
  for (const signal of [...document.getElementById("signals").children]) {
    signal.remove();
    workspace.dispatchEvent(new CustomEvent(`signal:${signal.dataset.signal}`, { detail: JSON.parse(signal.value) }));
  }
  sendInOrder();
  showStatus();
});

onSignal("acknowledged", ({ id }) => unacknowledged.delete(id));
onSignal("refused", ({ text }) => {
  disconnected();
  notice(text);
});
onSignal("notice", ({ text }) => notice(text));
