// The strip of terminals, and their panes: which are on show, and which has the command line.

import { showTab } from "../panes.js";
import { command, onClick, onSignal, workspace } from "../socket.js";
import { draftOf, forgetDraft } from "./kept-line.js";
import { focusTerminal, input } from "./line.js";
import { activate, active, byLastUse, find, onListChange, openTerminal, paneOf, panes, terminals } from "./list.js";
import { showPanes } from "./scrolling.js";

// Two panes of some 45 characters.
const WIDE_PIXELS = 720;
const ONE_AT_A_TIME = "one-terminal-at-a-time";
const KEY_STEPS = { ArrowUp: -1, ArrowDown: 1 };
const [section, strip, sideBySide, dialog] = ["terminal", "strip", "side-by-side", "close-dialog"].map((id) => document.getElementById(id));
const tabs = [...strip.querySelectorAll("li")];
const commandLabel = input.ariaLabel;
/** What each pane held when it was last on show. */
const seen = new Map();
let isWide = false;
let isListed = false;

const terminalAt = (element) => terminals.find(({ number }) => number === Number(element.closest("[data-number]").dataset.number));
const nameOf = ({ number }) => tabs[number - 1].querySelector(".name").textContent;

function show() {
  const isSeveral = terminals.length > 1;
  const wantsTwo = !localStorage.getItem(ONE_AT_A_TIME);
  const shown = byLastUse().slice(0, isWide && wantsTwo ? 2 : 1).sort((a, b) => a.number - b.number);
  strip.hidden = !isSeveral;
  sideBySide.hidden = !isWide;
  sideBySide.ariaPressed = wantsTwo;
  section.dataset.side = shown.length === 1 ? "" : shown[0].id === active.id ? "left" : "right";
  input.ariaLabel = isSeveral ? `${commandLabel}, ${nameOf(active)}` : commandLabel;
  showPanes(shown.map(paneOf));
  tabs.forEach((tab) => showTabOf(terminalAt(tab), tab));
  for (const terminal of terminals) {
    const pane = paneOf(terminal);
    pane.dataset.job = terminal.job;
    pane.querySelector(".draft").textContent = terminal.job === "editor" ? section.dataset.inEditor : draftOf(terminal.id);
  }
  handOver(paneOf(active));
  followOutput();
}

function followOutput() {
  markNews();
  const hasTable = panes.filter((pane) => !pane.hidden).map((pane) => pane.querySelector(".live").textContent.includes("   "));
  const wider = hasTable.length === 1 || hasTable[0] === hasTable[1] ? "" : hasTable[0] ? "left" : "right";
  if (section.dataset.wider !== wider) section.dataset.wider = wider;
}

function showTabOf(terminal, tab) {
  tab.hidden = !terminal;
  if (!terminal) return;
  tab.toggleAttribute("data-shown", !paneOf(terminal).hidden);
  tab.querySelector("[data-choose]").ariaPressed = terminal.id === active.id;
  tab.querySelector("code").textContent = tab.title = terminal.label;
}

/** The command line and the ids go with the active terminal. A screen reader announces its output alone. */
function handOver(pane) {
  for (const each of panes) {
    const output = each.querySelector(".output");
    output.ariaLive = each === pane ? null : "off";
    if (each === pane) {
      [each.id, output.id] = ["console", "terminal-output"];
      each.removeAttribute("tabindex");
    } else {
      for (const element of [each, output]) element.removeAttribute("id");
      each.tabIndex = 0;
    }
  }
  if (pane.contains(input)) return;
  const hadFocus = document.activeElement === input;
  pane.querySelector(".command-line").append(document.getElementById("search"), input);
  pane.append(document.getElementById("candidates"));
  if (hadFocus) input.focus({ preventScroll: true });
}

function markNews() {
  if (!isListed || strip.hidden) return;
  panes.forEach((pane, index) => {
    const [entries, watch] = pane.querySelector(".output").children;
    const last = entries.lastElementChild;
    const content = `${last?.id} ${last?.textContent.length} ${watch.textContent}`;
    if (!pane.hidden || tabs[index].hidden || !seen.has(pane)) seen.set(pane, content);
    tabs[index].querySelector(".news").hidden = seen.get(pane) === content;
  });
}

function choose(terminal) {
  activate(terminal.id);
  showTab("console");
}

function askToClose(terminal) {
  const hasBeenUsed = paneOf(terminal).querySelector(".input, .unsent li") || !terminal.is_idle || draftOf(terminal.id);
  dialog.dataset.terminal = terminal.id;
  dialog.querySelector("h2").textContent = tabs[terminal.number - 1].querySelector("[data-close]").dataset.close;
  if (hasBeenUsed) dialog.showModal();
  else close();
}

function close() {
  const { terminal } = dialog.dataset;
  dialog.close();
  if (!find(terminal)) return;
  forgetDraft(terminal);
  command({ type: "close-terminal", terminal });
  focusTerminal();
}

onClick("[data-open-terminal]", () => {
  openTerminal();
  showTab("console");
  focusTerminal();
});
onClick("[data-choose]", (button) => choose(terminalAt(button)));
onClick("[data-close]", (button) => askToClose(terminalAt(button)));
onClick("#close-terminal", (_, event) => (event.preventDefault(), close()));
onClick("#side-by-side", () => {
  localStorage.setItem(ONE_AT_A_TIME, sideBySide.ariaPressed === "true" ? "yes" : "");
  show();
});
onClick(".console", (pane) => {
  if (!getSelection().isCollapsed) return;
  activate(terminalAt(pane).id);
  focusTerminal();
});

// Ahead of the editor, which would take the keys.
function switchByKey(event) {
  if (!event.altKey || event.ctrlKey || !(event.key in KEY_STEPS) || strip.hidden || event.target.closest("dialog")) return;
  event.preventDefault();
  event.stopPropagation();
  choose(terminals.at((terminals.indexOf(find(active.id)) + KEY_STEPS[event.key]) % terminals.length));
  focusTerminal();
}

section.addEventListener("keydown", switchByKey, true);
panes.forEach((pane, index) => (pane.dataset.name = nameOf({ number: index + 1 })));
onListChange(show);
onSignal("terminals", (news) => {
  isListed = true;
  for (const pane of panes.filter((_, index) => !news.terminals.some(({ number }) => number === index + 1))) {
    for (const element of pane.querySelectorAll(".entries, .live, .command-line > [id^=prompt]")) element.replaceChildren();
  }
});
workspace.addEventListener("htmx:wsAfterMessage", followOutput);
new ResizeObserver(() => {
  if (isWide !== (isWide = section.clientWidth >= WIDE_PIXELS)) requestAnimationFrame(show);
}).observe(section);
show();
