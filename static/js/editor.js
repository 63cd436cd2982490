// The editor behind vi, vim, nano and kubectl edit: it opens and closes as the server says.

import { waiting } from "./outbox.js";
import { isConnected, notice, onClick, onSignal, workspace } from "./socket.js";
import { holdKeysWhile, releaseKeys } from "./type-ahead.js";
import { showOffers, takeReopened } from "./editor/offers.js";
import { closes, Opening } from "./editor/opening.js";
import * as unsaved from "./editor/unsaved.js";

// A guess, which costs only a late echo when it is wrong.
const OPENS = /(^|[;&|])\s*(\w+=\S*\s+)*(vim?|nano|(k|kubectl)\s(.*\s)?edit)\s[^\n]*$/;
const panel = document.getElementById("editor");
let wanted = null;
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
  let parts;
  try {
    [parts] = await Promise.all([(loading ??= load()), listing]);
  } catch {
    // The server names the file again once the socket is back.
    loading = null;
    return notice(panel.dataset.notLoaded);
  }
  if (!wanted || opening) return;
  panel.dataset.keys = wanted.keys;
  panel.hidden = false;
  parts.area.open(wanted);
  opening = new Opening(wanted, parts.area);
  parts[wanted.keys].start(opening);
  opening.recover(takeReopened(wanted.path));
  showOffers(opening);
  parts.area.editor.focus();
}

function close() {
  const hadFocus = panel.contains(document.activeElement) || document.activeElement === document.body;
  opening.end();
  opening = null;
  panel.hidden = true;
  if (hadFocus && !wanted) document.getElementById("terminal-input").focus();
}

onSignal("editor", ({ file }) => {
  wanted = file;
  const knowsOfNone = !listing && !file && "noUnsavedTexts" in workspace.dataset;
  const listed = knowsOfNone ? unsaved.sendWaiting() : unsaved.refresh();
  // Only an editor that was open before this page can have unsaved text to wait for.
  listing ??= listed;
  if (opening && opening.file.id !== file?.id) close();
  if (opening) opening.update(file);
  else if (file) open().then(releaseKeys);
  showOffers(opening);
});

const passesKeyboard = (message) => closes(message) || (message.type === "line" && OPENS.test(message.text.slice(-500)));
holdKeysWhile(() => isConnected() && Boolean(waiting().some(passesKeyboard) || (wanted && !opening && loading)));
onSignal("outbox", releaseKeys);

onSignal("reply", (reply) => opening?.hear(reply));
onSignal("returned", ({ message }) => opening?.hear({ id: message.id, result: "failed" }));
onClick("#editor-save", () => opening?.save({ close: true }));
onClick("#editor-close", () => opening?.close({ discards: true }));

addEventListener("beforeunload", (event) => {
  opening?.keep();
  if (opening?.isUnsaved || !unsaved.isKept()) event.preventDefault();
});
