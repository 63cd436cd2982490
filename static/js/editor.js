// The editor behind vi, vim, nano and kubectl edit: it opens and closes as the server says.
// Each terminal may have one open. The page has one text area, which shows that of the active terminal.

import { waiting } from "./outbox.js";
import { showTab } from "./panes.js";
import { isConnected, notice, onClick, onSignal, terminalOf, workspace } from "./socket.js";
import { focusTerminal } from "./terminal/line.js";
import { active, find, onListChange } from "./terminal/list.js";
import { holdKeysWhile, releaseKeys } from "./type-ahead.js";
import { showOffers, takeReopened } from "./editor/offers.js";
import { closes, Opening } from "./editor/opening.js";
import * as unsaved from "./editor/unsaved.js";

// A guess, which costs only a late echo when it is wrong.
const OPENS = /(^|[;&|])\s*(\w+=\S*\s+)*(vim?|nano|(k|kubectl)\s(.*\s)?edit)\s[^\n]*$/;
const panel = document.getElementById("editor");
/** By terminal. */
const files = new Map();
/** By editor, for those that made way for another: what brings back the cursor and the undo history. */
const setAside = new Map();
const wanted = () => files.get(active.id);
let parts = null;
/** It lasts, out of sight, while the active terminal has no editor of its own. */
let opening = null;
let loading = null;
let listing = null;

function addToHead(tag, properties) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), { ...properties, onload, onerror }));
  });
}

// Most visits never open the editor, so its parts are fetched on first use.
async function load() {
  // The content security policy forbids the styles that Ace would write into the page.
  const beside = (name) => panel.dataset.ace.replace(/ace\.js$/, name);
  await Promise.all([
    addToHead("script", { src: panel.dataset.ace }),
    addToHead("link", { rel: "stylesheet", href: beside("css/ace.css") }),
    addToHead("link", { rel: "stylesheet", href: beside("css/theme/tomorrow_night.css") }),
  ]);
  ace.config.set("useStrictCSP", true);
  await addToHead("script", { src: beside("keybinding-vim.js") });
  const [area, vim, nano] = await Promise.all(["area", "vim/keys", "nano"].map((name) => import(`./editor/${name}.js`)));
  return { area, vim, nano };
}

async function open() {
  try {
    [parts] = await Promise.all([(loading ??= load()), listing]);
  } catch {
    // The server names the file again once the socket is back.
    loading = null;
    return notice(panel.dataset.notLoaded);
  }
  const file = wanted();
  if (!file || opening) return;
  showTab("console");
  panel.dataset.keys = file.keys;
  panel.hidden = false;
  parts.area.open(file);
  opening = new Opening(file, parts.area);
  parts[file.keys].start(opening);
  if (opening.recover(takeReopened(file.path)) && !setAside.has(file.id)) notice(panel.dataset.recovered);
  setAside.get(file.id)?.();
  setAside.delete(file.id);
  show();
  parts.area.editor.focus();
}

function show() {
  const hadFocus = !panel.hidden && (panel.contains(document.activeElement) || document.activeElement === document.body);
  const isStillOpen = opening && find(opening.file.terminal) && files.get(opening.file.terminal)?.id === opening.file.id;
  if (opening && (!isStillOpen || (wanted() && wanted().id !== opening.file.id))) {
    if (isStillOpen) setAside.set(opening.file.id, parts.area.setAside());
    opening.end();
    opening = null;
  }
  const others = [...files.values()].filter(({ terminal }) => terminal !== active.id && find(terminal));
  panel.hidden = !(opening && wanted());
  document.getElementById("terminal").toggleAttribute("data-editing", Boolean(wanted() || others.length));
  // Beside several terminals the editor leaves their buttons uncovered.
  for (const id of ["interrupt", "preview-line"]) document.getElementById(id).disabled = !panel.hidden;
  showOffers(panel.hidden ? null : opening, others.map(({ id }) => id));
  if (hadFocus && !wanted()) focusTerminal();
  if (wanted() && !opening) open().then(releaseKeys);
  else if (!panel.hidden) parts.area.editor.resize();
}

onSignal("editor", ({ terminal, file }) => {
  if (file) files.set(terminal, { ...file, terminal });
  else files.delete(terminal);
  const knowsOfNone = !listing && !file && "noUnsavedTexts" in workspace.dataset;
  const listed = knowsOfNone ? unsaved.sendWaiting() : unsaved.refresh();
  // Only an editor that was open before this page can have unsaved text to wait for.
  listing ??= listed;
  if (file && opening?.file.id === file.id) opening.update(files.get(terminal));
  show();
});

onListChange(() => listing && show());

const opensEditor = (message) => message.type === "line" && OPENS.test(message.text.slice(-500));
const passesKeyboard = (message) => terminalOf(message) === active.id && (closes(message) || opensEditor(message));
holdKeysWhile(() => isConnected() && Boolean(waiting().some(passesKeyboard) || (wanted() && !opening && loading)));
onSignal("outbox", releaseKeys);

onSignal("reply", (reply) => opening?.hear(reply));
onSignal("returned", ({ message }) => opening?.hear({ id: message.id, result: "failed" }));
onClick("#editor-save", () => opening?.save({ close: true }));
onClick("#editor-close", () => opening?.close({ discards: true }));

addEventListener("beforeunload", (event) => {
  opening?.keep();
  if (opening?.isUnsaved || !unsaved.isKept()) event.preventDefault();
});
