// The sandbox's unsaved texts. They live on the server, and each change waits in the browser until it has got there.

import { storageKey } from "../kept.js";
import { isConnected, notice, onSignal, workspace } from "../socket.js";

const PREFIX = storageKey("unsaved:");
const ADDRESS = workspace.getAttribute("ws-connect").replace(/socket\/.*$/, "unsaved/");
const SEND_AFTER_MS = 400;
const RETRY_AFTER_MS = 3000;
const TOO_LARGE = 413;
const succeeded = new Set();
const refused = new Set();
// Changes for which the browser's storage had no room.
const overflow = new Map();
// A listing may be older than a drop that this tab has heard of.
const droppedAt = new Map();
// It may also be older than a text that another tab has sent since it was asked for.
const sentMeanwhile = new Map();
let onServer = new Map();
let csrfToken = null;
let requests = Promise.resolve();
let timer = null;
let listener = () => {};

export const onChange = (newListener) => (listener = newListener);
/** Whether closing the page would lose none of them. */
export const isKept = () => !overflow.size;
/** Whether the inputs with these ids have all done what they were meant to. */
export const areDone = (ids) => ids.length > 0 && ids.every((id) => succeeded.has(id));

const changeOf = (key) => overflow.get(key) ?? JSON.parse(localStorage.getItem(PREFIX + key));

function changes() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return [...new Set([...keys.map((key) => key.slice(PREFIX.length)), ...overflow.keys()])].map(changeOf).filter(Boolean);
}

function applyTo(texts, change) {
  if (texts.get(change.key)?.revision > change.revision) return texts;
  if (change.isDropped) {
    texts.delete(change.key);
    droppedAt.set(change.key, change.revision);
  } else if (!(droppedAt.get(change.key) >= change.revision)) texts.set(change.key, change);
  return texts;
}

/** Oldest first. */
export const all = () => [...changes().reduce(applyTo, new Map(onServer)).values()].sort((a, b) => a.time - b.time);

export function keep(change) {
  if (changeOf(change.key)?.revision > change.revision) return;
  try {
    localStorage.setItem(PREFIX + change.key, JSON.stringify(change));
    overflow.delete(change.key);
  } catch {
    overflow.set(change.key, change);
  }
  sendIn(SEND_AFTER_MS);
}

/** A later revision, by a tab that is still typing, stays. */
export function drop({ key, revision }) {
  keep({ key, revision, isDropped: true });
  listener();
}

export const sendWaiting = async () => void inTurn(send);
export const refresh = () => inTurn(list).then(sendWaiting);

function sendIn(ms) {
  timer ??= setTimeout(() => inTurn(send), ms);
}

function inTurn(task) {
  return (requests = requests.then(task).catch(() => sendIn(RETRY_AFTER_MS)));
}

function request(path, options) {
  const signal = AbortSignal.timeout(20_000);
  return fetch(`${ADDRESS}${path}?owner=${workspace.dataset.owner}`, { ...options, signal });
}

async function list() {
  if (!isConnected()) return;
  sentMeanwhile.clear();
  const listing = await (await request("")).json();
  csrfToken = listing.csrf_token;
  onServer = [...listing.texts, ...sentMeanwhile.values()].reduce(applyTo, new Map());
  dropSettled();
  listener();
}

async function send() {
  clearTimeout(timer);
  timer = null;
  // Drops go first, as they make room.
  for (const change of changes().sort((a, b) => !a.isDropped - !b.isDropped)) {
    if (!csrfToken) await list();
    if (!isConnected()) return;
    const body = JSON.stringify(change, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
    const method = change.isDropped ? "DELETE" : "PUT";
    const response = await request(`${change.key}/`, { method, body, headers: { "X-CSRFToken": csrfToken } });
    if (response.ok) {
      applyTo(onServer, change);
      forget(change);
    } else if (response.status === TOO_LARGE) {
      if (!refused.has(change.key)) notice(document.getElementById("unsaved-texts").dataset.full);
      refused.add(change.key);
    } else {
      csrfToken = null;
      return sendIn(RETRY_AFTER_MS);
    }
  }
}

function forget({ key, revision, isDropped }) {
  const newest = changeOf(key);
  if (newest?.revision !== revision || newest.isDropped !== isDropped) return;
  overflow.delete(key);
  localStorage.removeItem(PREFIX + key);
}

function dropSettled() {
  all().filter((text) => areDone(text.settled_by)).forEach(drop);
}

onSignal("reply", ({ id, result }) => {
  if (result !== "done") return;
  succeeded.add(id);
  dropSettled();
});

addEventListener("storage", ({ key, newValue, oldValue }) => {
  if (!key?.startsWith(PREFIX)) return;
  if (!newValue && oldValue) [onServer, sentMeanwhile].forEach((texts) => applyTo(texts, JSON.parse(oldValue)));
  listener();
});
document.addEventListener("visibilitychange", () => (document.hidden ? inTurn(send) : refresh()));
