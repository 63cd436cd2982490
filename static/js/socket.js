// The page's one socket. htmx swaps in what arrives; this sends, and hands the server's signals to their listeners.

export const workspace = document.getElementById("workspace");
const status = document.getElementById("connection");
const noticeBox = document.getElementById("notice");
const unacknowledged = new Map();
const unsent = [];
let socket = null;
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
  noticeBox.hidden = false;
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
  if (socket) socket.send(JSON.stringify(message));
  else unsent.push(message);
}

/** Send input for the sandbox, again after each reconnection until it is acknowledged. Its id makes it run once. */
export function command(message) {
  if (!fits(new Blob([message.text ?? ""]))) return false;
  const id = crypto.getRandomValues(new BigUint64Array(2)).join("-");
  const json = JSON.stringify({ ...message, text: message.text?.toWellFormed(), id });
  unacknowledged.set(id, json);
  socket?.send(json);
  showStatus();
  return true;
}

function showStatus() {
  status.dataset.state = !socket ? "connecting" : unacknowledged.size ? "working" : "saved";
}

workspace.addEventListener("htmx:wsOpen", (event) => {
  socket = event.detail.socketWrapper;
  for (const json of unacknowledged.values()) socket.send(json);
  unsent.splice(0).forEach(send);
});

workspace.addEventListener("htmx:wsClose", () => {
  socket = null;
  showStatus();
});

workspace.addEventListener("htmx:wsAfterMessage", () => {
  for (const signal of [...document.getElementById("signals").children]) {
    signal.remove();
    workspace.dispatchEvent(new CustomEvent(`signal:${signal.dataset.signal}`, { detail: JSON.parse(signal.value) }));
  }
  showStatus();
});

onSignal("acknowledged", ({ id }) => unacknowledged.delete(id));
onSignal("notice", ({ text }) => notice(text));
