// One opening of the editor in this tab: how its text stands to the file, and the saves that are on their way.

import * as outbox from "../outbox.js";
import { command, isConnected, markUnsaved, notice } from "../socket.js";
import { askAboutConflict, closeConflict } from "./comparing.js";
import * as unsaved from "./unsaved.js";

const panel = document.getElementById("editor");
const newKey = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");
export const closes = (message) => message.close || message.type === "editor-close";

/** CRC-32, as the server computes it. */
function checksum(text) {
  let sum = -1;
  for (const byte of new TextEncoder().encode(text)) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (0xedb88320 & -(sum & 1));
  }
  return ~sum >>> 0;
}

export class Opening {
  #area;
  // The checksum of what the file will hold once this tab's saves have arrived, if nobody else changes it.
  #base;
  #isTouched = false;
  // An unsaved text that is on show and still belongs to the tab that typed it, until it is changed here.
  #borrowed = null;
  #kept = { key: newKey(), revision: 0 };
  #isKept = false;
  #settledBy = [];
  #saves = new Map();
  #stopWatching;
  #whenSaved = [];

  constructor(file, area) {
    this.file = file;
    this.path = file.path;
    this.#area = area;
    this.#show(file.changed_to || file.text);
    area.forgetUndo();
    this.#stopWatching = area.watch(() => this.#edited());
    this.#showState();
  }

  get text() {
    return this.#area.text();
  }

  get #onDisk() {
    return this.file.changed_to ?? this.file.text;
  }

  get #waiting() {
    return outbox.waiting().filter((message) => message.editor_id === this.file.id);
  }

  /** Since the last save, as vi and nano mean it. */
  get isModified() {
    return checksum(this.text) !== this.#base;
  }

  get isUnsaved() {
    if (!this.#isTouched && !this.#borrowed) return false;
    return this.text !== this.#onDisk || (this.#waiting.length > 0 && this.isModified);
  }

  /** Whether offering this unsaved text would add nothing to what is on show. */
  shows({ key, path, text }) {
    return key === this.#kept.key || (path === this.path && (text === this.text || text === this.#onDisk));
  }

  /** The absolute path for a name that was typed. */
  resolve(name) {
    const parts = [];
    const path = name.replace(/^(~|\$HOME)(?=\/|$)/, "/home/learner");
    for (const part of (path.startsWith("/") ? path : `${this.file.folder}/${path}`).split("/")) {
      if (part === "..") parts.pop();
      else if (part && part !== ".") parts.push(part);
    }
    return `/${parts.join("/")}`;
  }

  /** Show what was typed into this editor before, or the text that it was opened for. Returns whether there was any. */
  recover(reopened) {
    const left = reopened ?? unsaved.all().findLast((text) => text.editor_id === this.file.id);
    if (left?.text === this.text && left.text === this.#onDisk) unsaved.drop(left);
    if (!left || left.text === this.text) return false;
    this.#area.setText(left.text);
    this.#base = left.base;
    this.#borrowed = left;
    this.#settledBy = left.settled_by;
    this.#showState();
    return true;
  }

  /** Take an unsaved text in. What it replaces is offered in its turn. */
  takeIn(left) {
    this.keep();
    this.#kept = { key: newKey(), revision: 0 };
    this.#isKept = false;
    this.#area.setText(left.text);
    this.#borrowed = left;
    this.#edited();
  }

  update(file) {
    const before = this.file;
    const wasSavedElsewhere = file.text !== before.text && file.changed_to === null;
    this.file = file;
    if (file.path !== before.path) this.path = file.path;
    if (unsaved.areDone(this.#settledBy)) this.#settledBy = [];
    if (!this.#waiting.length && this.text === this.#onDisk) this.#base = checksum(this.text);
    else if (!this.#waiting.length && checksum(this.#onDisk) !== this.#base) {
      const hasNothingToLose = this.#isTouched || this.#borrowed ? wasSavedElsewhere && !this.isModified : this.#onDisk;
      if (hasNothingToLose) this.#show(this.#onDisk);
      if (this.#onDisk !== (before.changed_to ?? before.text)) {
        notice(hasNothingToLose ? panel.dataset.followed : panel.dataset.changed);
      }
    }
    this.keep();
  }

  /** Have the text outlive this page, if it is unsaved. */
  keep() {
    this.#showState();
    if (!this.#isTouched) return;
    const [wasKept, { id, keys }] = [this.#isKept, this.file];
    this.#isKept = this.isUnsaved && !unsaved.areDone(this.#settledBy);
    this.#kept = { key: this.#kept.key, revision: this.#kept.revision + 1 };
    if (this.#isKept) {
      const { path, text } = this;
      const settled_by = this.#settledBy;
      unsaved.keep({ ...this.#kept, editor_id: id, keys, path, text, base: this.#base, settled_by, time: Date.now() });
    } else if (wasKept) unsaved.drop(this.#kept);
  }

  /**
   * Write the text, or some of its lines, to the open file or to another. `onDone` and `onExists` hear how it went.
   * Without `replaces`, only the text that this tab knows of is replaced.
   */
  save({ path = this.path, text = this.text, close = false, replaces = false, renames = false, onDone, onExists } = {}) {
    const isOwn = path === this.path;
    if (this.#waiting.some((message) => message.close && close && message.text === text && message.path === path)) return;
    const follows_close = this.#holdOpen();
    const message = { type: "editor-save", terminal: this.file.terminal, editor_id: this.file.id, text, path, close, renames, follows_close };
    const id = command(isOwn ? { ...message, base: this.#base } : { ...message, replaces });
    if (!id) return;
    if (close && !isConnected()) notice(panel.dataset.offline);
    this.#saves.set(id, { message, isOwn, before: { base: this.#base, path: this.path }, onDone, onExists });
    if (isOwn || renames) [this.#base, this.path] = [checksum(text), path];
    if (close || ((isOwn || renames) && text === this.text)) this.#settle([id]);
  }

  close({ discards = false, hasFailed = false } = {}) {
    if (this.#waiting.some(closes)) return;
    // A save that turns out to be refused leaves the text to be offered back.
    const saves = this.#waiting.map((message) => message.id);
    const id = command({ type: "editor-close", terminal: this.file.terminal, editor_id: this.file.id, has_failed: hasFailed });
    if (!isConnected()) notice(panel.dataset.offline);
    if (discards) this.#settle([...saves, id]);
  }

  /** Discard the changes, and show what the file holds. */
  revert() {
    const lastSave = this.#waiting.findLast((message) => message.path === this.path);
    this.#takeOver();
    this.#area.setText(lastSave?.text ?? this.#onDisk);
    this.#base = checksum(this.text);
    this.#settledBy = lastSave ? [lastSave.id] : [];
    this.keep();
  }

  /** Resolves once the server has answered every save so far. */
  whenSaved() {
    return this.#waiting.some(({ id }) => this.#saves.has(id))
      ? new Promise((resolve) => this.#whenSaved.push(resolve))
      : Promise.resolve();
  }

  hear({ id, result }) {
    const save = this.#saves.get(id);
    if (!this.#saves.delete(id)) return;
    if (!this.#waiting.length) this.#whenSaved.splice(0).forEach((resolve) => resolve());
    if (result === "done") return save.onDone?.();
    if (save.isOwn || save.message.renames) {
      ({ base: this.#base, path: this.path } = save.before);
      for (const later of this.#saves.values()) later.before = save.before;
    }
    this.#settledBy = [];
    this.keep();
    if (result === "exists") save.onExists?.();
    // The file's new text follows in the same message.
    if (result === "changed") queueMicrotask(() => this.#resolveConflict(save));
  }

  end() {
    this.#stopWatching();
    this.keep();
    closeConflict();
    markUnsaved("editor", false);
  }

  #resolveConflict({ message, onDone }) {
    if (message.path !== this.file.path) return;
    const theirs = this.#onDisk;
    notice("");
    askAboutConflict(this.path, this.text, theirs, {
      mine: () => {
        this.#base = checksum(theirs);
        this.save({ close: message.close, onDone });
      },
      theirs: () => this.revert(),
      afterwards: () => this.#area.editor.focus(),
    });
  }

  /** Offline, a close that waits is taken back when the learner goes on. Returns whether one may have got through. */
  #holdOpen() {
    const closing = this.#waiting.find(closes);
    if (closing && !isConnected()) {
      outbox.remove(closing.id);
      const id = closing.close && command({ ...closing, close: false, follows_close: true });
      if (this.#saves.has(closing.id)) this.#saves.set(id, this.#saves.get(closing.id));
      this.#saves.delete(closing.id);
    }
    return Boolean(closing) || this.#waiting.some((message) => message.follows_close);
  }

  #edited() {
    this.#holdOpen();
    this.#settle([]);
  }

  #settle(ids) {
    this.#settledBy = ids;
    this.#takeOver();
  }

  #takeOver() {
    const borrowed = this.#borrowed;
    [this.#isTouched, this.#borrowed] = [true, null];
    this.keep();
    if (borrowed) unsaved.drop(borrowed);
  }

  #show(text) {
    this.#area.setText(text);
    this.#base = checksum(text);
    if (this.#isKept) unsaved.drop(this.#kept);
    [this.#isTouched, this.#isKept, this.#borrowed] = [false, false, null];
  }

  #showState() {
    const { isUnsaved } = this;
    document.getElementById("editor-name").textContent = this.file.name;
    document.getElementById("editor-modified").hidden = !isUnsaved;
    markUnsaved("editor", isUnsaved);
  }
}
