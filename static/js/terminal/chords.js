// Names a key press as readline would, such as "Ctrl-a", on any keyboard layout.

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.platform);
// What Option makes of a letter, wherever a layout such as Dvorak has put it.
const UNDER_OPTION = { "∫": "b", "∂": "d", ƒ: "f", "≥": "." };

/** Null if the press belongs to the layout, an input method or the browser. */
export function chordOf(event) {
  const { ctrlKey, altKey, shiftKey, key = "" } = event;
  // Safari ends a composition just before the Enter that confirms it, and marks that key with 229.
  if (event.isComposing || event.keyCode === 229 || event.metaKey) return null;
  // Windows reports AltGr as Ctrl and Alt. Firefox on a Mac reports Option as AltGr.
  if ((ctrlKey && altKey) || (!IS_APPLE && event.getModifierState("AltGraph"))) return null;
  const modifier = ctrlKey ? "Ctrl-" : altKey ? "Alt-" : "";
  if (key.length !== 1) return shiftKey ? null : modifier + key;
  // Some layouts need Shift for a sign such as the full stop.
  if (!modifier || (shiftKey && /\p{L}/u.test(key))) return null;
  const character = altKey && IS_APPLE ? underOption(event) : onLatinLayout(event);
  return character ? modifier + character : null;
}

// On a Cyrillic or Korean layout, the key's place stands in for its Latin letter.
function onLatinLayout({ key, code }) {
  return /[ -~]/.test(key) ? key.toLowerCase() : code.replace("Key", "").replace("Period", ".").toLowerCase();
}

// Option is also how a Mac types @, |, < and letters such as ł.
function underOption(event) {
  if (event.key in UNDER_OPTION) return UNDER_OPTION[event.key];
  const isSpare = /^(Key[BDF]|Period)$/.test(event.code) && !/[ -~\p{Script=Latin}]/u.test(event.key);
  return isSpare || /[a-z.]/.test(event.key) ? onLatinLayout(event) : null;
}
