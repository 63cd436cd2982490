// Offers back the unsaved texts that no editor in this tab shows.

import { editFile, upload } from "../files.js";
import * as outbox from "../outbox.js";
import { onClick } from "../socket.js";
import { choose, compare } from "./comparing.js";
import * as unsaved from "./unsaved.js";

const list = document.getElementById("unsaved-texts");
const dialog = document.getElementById("unsaved-dialog");
const nameField = document.getElementById("unsaved-name");
const KUBECTL_COPY = /^\/tmp\/(?=kubectl-edit-)/;
let opening = null;
/** The ids of the editors in other terminals, which show their own texts. */
let elsewhere = [];
let reopened = null;
let shown = "";

const shortened = (path) => path.replace(/^\/home\/learner\//, "~/");

export function showOffers(current = opening, others = elsewhere) {
  [opening, elsewhere] = [current, others];
  const waiting = new Set(outbox.waiting().map((message) => message.id));
  const isInAnEditor = (text) => opening?.shows(text) || elsewhere.includes(text.editor_id);
  const offers = unsaved.all().filter((text) => !isInAnEditor(text) && !text.settled_by.some((id) => waiting.has(id)));
  const parent = document.getElementById(opening ? "editor" : "terminal");
  if (list.parentElement !== parent) parent.append(list);
  list.hidden = !offers.length;
  if (shown === (shown = offers.map((text) => text.key).join())) return;
  list.replaceChildren(...offers.map(rowOf));
}

function rowOf({ key, path, time }) {
  const row = document.getElementById("unsaved-row").content.cloneNode(true);
  row.querySelector("code").textContent = shortened(path);
  row.querySelector("time").textContent = new Date(time).toLocaleString(document.documentElement.lang);
  row.querySelector("button").dataset.unsaved = key;
  return row;
}

/** The text that the learner asked to have this file reopened for, once. */
export function takeReopened(path) {
  const text = reopened?.path === path ? reopened : null;
  reopened = null;
  return text;
}

function saveAs(text, name) {
  const path = name.replace(/^~\//, "/home/learner/");
  const cut = path.lastIndexOf("/") + 1;
  upload(new File([text.text], path.slice(cut)), { folder: path.slice(0, cut), onDone: () => unsaved.drop(text) });
}

onClick("[data-unsaved]", (button) => {
  const text = unsaved.all().find(({ key }) => key === button.dataset.unsaved);
  if (!text) return showOffers();
  compare(dialog, shortened(text.path), text.text, opening?.text ?? null);
  nameField.value = shortened(text.path).replace(KUBECTL_COPY, "~/").replace(/(\.\w+)?$/, "-unsaved$&");
  dialog.querySelector("[value=takeIn]").hidden = !opening;
  dialog.querySelector("[value=reopen]").hidden = Boolean(opening) || KUBECTL_COPY.test(text.path);
  choose(dialog, {
    save: () => saveAs(text, nameField.value.trim()),
    takeIn: () => opening?.takeIn(text),
    reopen: () => editFile(text.path, text.keys === "vim" ? "vi" : "nano") && (reopened = text),
    delete: () => unsaved.drop(text),
    afterwards: () => document.querySelector(opening ? "#editor-text textarea" : "#terminal-input").focus(),
  });
});

unsaved.onChange(() => showOffers());
