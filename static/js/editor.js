// The editor behind vi, vim, nano and kubectl edit. Ace is fetched when it first opens.

import { command, notice, onClick, onSignal } from "./socket.js";

const panel = document.getElementById("editor");
const DRAFT_KEY = `draft:${location.pathname.replace(/^\/\w+/, "")}`;
let loading = null;
let editor = null;
let file = null;
let savedText = "";
let ownSaves = new Set();
let closingId = null;

// As the server stores it.
const withLastNewline = (text) => text.replaceAll("\r\n", "\n").replace(/[^\n]$/, "$&\n");

// Until a close is acknowledged, another would reach whichever file opens next.
function save(close) {
  if (closingId) return;
  const id = command({ type: "editor-save", text: editor.getValue(), close });
  if (!id) return;
  if (close) closingId = id;
  savedText = editor.getValue();
  ownSaves.add(withLastNewline(savedText));
}

function discard() {
  closingId ??= command({ type: "editor-close" });
}

function quit(_, { argString }) {
  if (argString?.trim() === "!" || editor.getValue() === savedText) discard();
  else notice(panel.dataset.unsaved);
}

function addToHead(tag, properties) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), { ...properties, onload, onerror }));
  });
}

async function load() {
  // The content security policy forbids the styles that Ace would write into the page.
  const beside = (name) => panel.dataset.ace.replace(/ace\.js$/, name);
  await Promise.all([
    addToHead("script", { src: panel.dataset.ace }),
    addToHead("link", { rel: "stylesheet", href: beside("css/ace.css") }),
    addToHead("link", { rel: "stylesheet", href: beside("css/theme/tomorrow_night.css") }),
  ]);
  ace.config.set("useStrictCSP", true);
  const vim = await new Promise((resolve) => ace.config.loadModule(["keybinding", "ace/keyboard/vim"], resolve));
  vim.Vim.defineEx("write", "w", () => save(false));
  vim.Vim.defineEx("wq", "wq", () => save(true));
  vim.Vim.defineEx("xit", "x", () => save(true));
  vim.Vim.defineEx("quit", "q", quit);
  vim.Vim.map("ZZ", ":wq<CR>", "normal");

  editor = ace.edit("editor-text", {
    theme: "ace/theme/tomorrow_night",
    tabSize: 2,
    useSoftTabs: true,
    useWorker: false,
    showPrintMargin: false,
    // Closing quotes and brackets by itself would surprise anyone who knows vi or nano.
    behavioursEnabled: false,
    enableAutoIndent: false,
    fontSize: getComputedStyle(document.getElementById("editor-text")).fontSize,
  });
  editor.commands.addCommands([
    { name: "save", bindKey: { win: "Ctrl-S|Ctrl-O", mac: "Command-S|Ctrl-S|Ctrl-O" }, exec: () => save(false) },
    // With a selection, Ctrl-X still cuts.
    { name: "close", bindKey: "Ctrl-X", isAvailable: () => editor.selection.isEmpty(), exec: () => save(true) },
  ]);
  editor.on("input", () => file && sessionStorage.setItem(DRAFT_KEY, JSON.stringify([file, editor.getValue()])));
}

async function open(opened) {
  const isOurOwnSave = file?.name === opened.name && ownSaves.has(opened.text);
  const isUnchanged = JSON.stringify(file) === JSON.stringify(opened);
  const [draftOf, draft] = JSON.parse(sessionStorage.getItem(DRAFT_KEY)) ?? [];
  if (isUnchanged) return;
  file = opened;
  if (isOurOwnSave) return;
  try {
    await (loading ??= load());
  } catch {
    // The server is out of reach, and will name the file again once the socket is back.
    loading = file = null;
  }
  if (file !== opened) return;
  savedText = opened.text;
  ownSaves = new Set();
  document.getElementById("editor-name").textContent = opened.name;
  panel.dataset.keys = opened.keys;
  panel.hidden = false;
  editor.setKeyboardHandler(null);
  editor.session.setMode(opened.text.startsWith("#!") || opened.name.endsWith(".sh") ? "ace/mode/sh" : "ace/mode/yaml");
  editor.session.setValue(JSON.stringify(draftOf) === JSON.stringify(opened) ? draft : opened.text);
  if (opened.keys === "vim") editor.setKeyboardHandler(ace.require("ace/keyboard/vim").handler);
  editor.resize();
  editor.session.setScrollTop(0);
  editor.focus();
}

function close() {
  if (!file) return;
  file = closingId = null;
  panel.hidden = true;
  sessionStorage.removeItem(DRAFT_KEY);
  document.getElementById("terminal-input").focus();
}

onSignal("editor", ({ file: opened }) => (opened ? open(opened) : close()));
onSignal("acknowledged", ({ id }) => id === closingId && (closingId = null));
onClick("#editor-save", () => save(true));
onClick("#editor-close", discard);
