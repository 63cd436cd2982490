// While the keyboard is about to pass between the command line and the editor, keys wait for whichever gets it.

const MOST_MS = 5000;
const NAMED_KEYS = ["Enter", "Escape", "Backspace", "Tab", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"];
// Those of the editors and the shell. The others are the browser's.
const CONTROL_KEYS = /^[aekosux[]$/;
const terminal = document.getElementById("terminal");
let held = [];
let isPassing = () => false;
let hasGivenUp = false;
let isReleasing = false;
let timer = null;

export const holdKeysWhile = (condition) => (isPassing = condition);

/** Call whenever that condition may have ended. */
export async function releaseKeys() {
  if (isReleasing) return;
  isReleasing = true;
  for (;;) {
    await null; // The rest of the server's message, or the key before, takes effect first.
    hasGivenUp &&= isPassing();
    if (!held.length || mustWait()) break;
    held.shift()(document.activeElement);
  }
  isReleasing = false;
  if (!held.length) timer = void clearTimeout(timer);
}

const mustWait = () => isPassing() && !hasGivenUp;

function hold(event, replay) {
  if (!event.isTrusted || !terminal.contains(event.target) || event.target.closest("dialog")) return;
  if (!held.length && !mustWait()) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  held.push(replay);
  // The connection may be dead without anybody knowing.
  timer ??= setTimeout(() => {
    hasGivenUp = true;
    releaseKeys();
  }, MOST_MS);
}

function press(target, { key, code, keyCode, ctrlKey, altKey, shiftKey }, isText) {
  const options = { key, code, keyCode, shiftKey, ...(!isText && { ctrlKey, altKey }), bubbles: true, cancelable: true };
  if (!target.dispatchEvent(new KeyboardEvent("keydown", options))) return;
  if (isText || key === "Enter") insert(target, isText ? key : "\n");
  else if (key === "Backspace") document.execCommand("delete");
}

// Not by `execCommand`, which would take the focus back from a prompt that the key has opened.
function insert(target, data) {
  target.setRangeText?.(data, target.selectionStart, target.selectionEnd, "end");
  target.dispatchEvent(new InputEvent("input", { data, inputType: "insertText", bubbles: true }));
}

function paste(target, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true });
  if (target.dispatchEvent(event)) insert(target, text);
}

function hearKey(event) {
  const { key, ctrlKey, altKey, metaKey } = event;
  if (ctrlKey && key === "c") held = [];
  if (metaKey || event.isComposing) return;
  // AltGr counts as both Ctrl and Alt.
  const isText = [...key].length === 1 && (!ctrlKey || altKey);
  if (isText || NAMED_KEYS.includes(key) || (ctrlKey && CONTROL_KEYS.test(key))) {
    hold(event, (target) => press(target, event, isText));
  }
}

function hearPaste(event) {
  const text = event.clipboardData.getData("text/plain");
  hold(event, (target) => paste(target, text));
}

// A phone's keyboard sends text without keys.
function hearText(event) {
  if (event.inputType === "insertText") hold(event, (target) => insert(target, event.data));
}

// The keys that wait were meant for this terminal, so a change to another waits behind them.
function hearClick(event) {
  const chosen = held.length && event.target.closest("[data-choose], [data-open-terminal], .console");
  if (chosen) hold(event, () => chosen.click());
}

addEventListener("click", hearClick, true);
addEventListener("keydown", hearKey, true);
addEventListener("paste", hearPaste, true);
addEventListener("beforeinput", hearText, true);
