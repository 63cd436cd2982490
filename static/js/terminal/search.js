// Ctrl-R: what is typed goes into a query, and the line shows the earlier command that holds it.

import { input, setLine } from "./line.js";
import { onLeave } from "./list.js";
import { browse, show } from "./recall.js";

const label = Object.assign(document.createElement("span"), { id: "search", className: "prompt", role: "status" });
let search = null;
let lastQuery = "";

input.before(label);

function display(hasFailed = false) {
  const name = `${hasFailed ? "failed " : ""}${search?.direction < 0 ? "reverse-" : ""}i-search`;
  label.textContent = search ? `(${name})\`${search.query}': ` : "";
}

/** From the match on show, or with `isNext`, from just past it. */
function find(isNext) {
  const { query, direction, at, cursor } = search;
  const { lines } = browse();
  for (let index = at; query && index in lines; index += direction) {
    const line = lines[index];
    const from = index === at ? cursor + isNext * direction : direction < 0 ? line.length : 0;
    const position = from < 0 ? -1 : direction < 0 ? line.lastIndexOf(query, from) : line.indexOf(query, from);
    if (position < 0 || (isNext && index !== at && line === lines[at])) continue;
    Object.assign(search, { at: index, cursor: position });
    show(index, position);
    return display();
  }
  display(Boolean(query));
}

function setQuery(query) {
  search.query = query;
  find(false);
}

export function searchFurther(direction) {
  if (!search) {
    const start = { at: browse().at, cursor: input.selectionStart };
    search = { ...start, start, direction, query: "" };
    return display();
  }
  search.direction = direction;
  if (search.query) find(true);
  else setQuery(lastQuery);
}

function end() {
  lastQuery = search?.query || lastQuery;
  search = null;
  display();
}

function abandon() {
  show(search.start.at, search.start.cursor);
  end();
}

const shorten = () => setQuery([...search.query].slice(0, -1).join(""));
const KEYS = {
  "Ctrl-r": () => searchFurther(-1),
  "Ctrl-s": () => searchFurther(1),
  "Ctrl-g": abandon,
  "Ctrl-h": shorten,
  "Ctrl-j": end,
  Backspace: shorten,
  Escape: end,
};

/** Whether the search has used the key. Another key that does something ends it, and then acts on the match. */
export function takeKey(chord, isBound) {
  if (!search) return false;
  KEYS[chord]?.();
  if (chord in KEYS) return true;
  if (isBound || /(Arrow\w+|Home|End|Delete)$/.test(chord)) end();
  return false;
}

input.addEventListener("beforeinput", (event) => {
  if (!search || !event.cancelable || event.isComposing) return;
  event.preventDefault();
  if (event.data) setQuery(search.query + event.data);
  else if (event.inputType.startsWith("delete")) shorten();
});

// An input method cannot be kept out of the field, so its text is taken out again once it is final.
input.addEventListener("compositionstart", () => search && (search.line = input.value));
input.addEventListener("compositionend", ({ data }) => {
  if (search?.line === undefined) return;
  setLine(search.line);
  setQuery(search.query + data);
});

input.addEventListener("pointerdown", end);
input.addEventListener("blur", end);
onLeave(end);
