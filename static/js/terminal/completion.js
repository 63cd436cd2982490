// Tab.

import { onSignal, send } from "../socket.js";
import { afterCursor, beforeCursor, onChange, setLine } from "./line.js";
import { active } from "./list.js";
import { scrollToEnd } from "./scrolling.js";

const MOST_CANDIDATES = 60;
const candidates = document.getElementById("candidates");

export const complete = () => send({ type: "complete", line: beforeCursor().slice(-10000), terminal: active.id });

onChange(() => candidates.replaceChildren());

onSignal("completion", ({ terminal, line, kept, candidates: words }) => {
  if (terminal !== active.id || line !== beforeCursor() || !words.length) return;
  let common = words[0];
  while (!words.every((word) => word.startsWith(common))) common = common.slice(0, -1);
  if ((kept + common).length >= line.length) setLine(kept + common, afterCursor());
  if (words.length === 1) return;
  const shown = words.length > MOST_CANDIDATES ? [...words.slice(0, MOST_CANDIDATES), "…"] : words;
  candidates.replaceChildren(...shown.map((word) => Object.assign(document.createElement("span"), { textContent: word })));
  scrollToEnd();
});
