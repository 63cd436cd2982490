// What the page has yet to get to the server, in order. A message with an id stays until it is acknowledged, in the
// browser's storage too, so that the next page on this sandbox sends it. Its id makes it run once.

import { storageKey } from "./kept.js";

// Well under what the server lets a tab queue.
const MOST_IN_FLIGHT = 100;
// After that, the learner may have worked on elsewhere, and nothing takes these back.
const FINAL = ["reset", "close-terminal"];
const FINAL_KEEPS_MS = 10 * 60_000;
const PREFIX = storageKey("unsent:");
let letters = [];
let lastStamp = 0;

export const waiting = () => letters.map((letter) => letter.message).filter((message) => message.id);
/** Whether closing the page would lose nothing. */
export const isKept = () => letters.every((letter) => letter.isKept || !letter.message.id);
export const oldestInFlight = () => letters.find((letter) => letter.isSent)?.message;

export function add(message) {
  const letter = { message, isSent: false, isKept: false };
  letters.push(letter);
  if (!message.id) return;
  lastStamp = Math.max(Date.now(), lastStamp + 1);
  try {
    localStorage.setItem(PREFIX + message.id, JSON.stringify({ stamp: lastStamp, message }));
    letter.isKept = true;
  } catch {
    // The storage is full, so the page asks before it closes.
  }
}

export function remove(id) {
  letters = letters.filter((letter) => letter.message.id !== id);
  localStorage.removeItem(PREFIX + id);
}

export function sendThrough(send, most = MOST_IN_FLIGHT) {
  let inFlight = 0;
  letters = letters.filter((letter) => {
    if (!letter.isSent && inFlight < most) {
      send(letter.message);
      letter.isSent = true;
    }
    const stays = Boolean(letter.message.id) || !letter.isSent;
    inFlight += stays;
    return stays;
  });
}

export function markAllUnsent() {
  for (const letter of letters) letter.isSent = false;
}

/** Another tab has got the message through, or has cancelled it. */
export function onSettledElsewhere(listener) {
  addEventListener("storage", ({ key, newValue }) => {
    const letter = !newValue && letters.find(({ message }) => PREFIX + message.id === key);
    if (letter && !letter.isSent) listener(letter.message.id);
  });
}

const left = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
for (const { stamp, message } of left.map((key) => JSON.parse(localStorage[key])).sort((a, b) => a.stamp - b.stamp)) {
  letters.push({ message, isSent: false, isKept: true });
  lastStamp = stamp;
  if (FINAL.includes(message.type) && Date.now() - stamp > FINAL_KEEPS_MS) remove(message.id);
}
