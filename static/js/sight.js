// Makes room for what the learner looks at, a preview or a selected object, and scrolls the diagram to it.

import { showPane } from "./panes.js";
import { onClick, workspace } from "./socket.js";

const scene = document.querySelector(".scene");
const preview = document.getElementById("preview");
const onPhone = () => document.querySelector(".switch").offsetParent !== null;
let lastSubject = "";

function scrollToSubject() {
  const selectors = preview.children.length ? [".removed", ".created, .placed"] : [".selected"];
  if (!scene.querySelector(selectors.join())) return;
  // On a phone the Services make way for the nodes, if there is not room for both.
  const nodes = document.getElementById("nodes");
  if (onPhone()) scene.scrollTop = Math.max(scene.scrollTop, Math.min(nodes.offsetTop - 4, nodes.offsetTop + nodes.offsetHeight - scene.clientHeight));
  // If not all of them fit, the one that is scrolled to last stays in sight: a new pod, nearest the top.
  for (const selector of selectors) {
    const places = new Map([...scene.querySelectorAll(selector)].reverse().map((element) => [element.parentElement, element]));
    for (const element of places.values()) (element.querySelector(".node-title") ?? element).scrollIntoView({ block: "nearest" });
  }
}

/** Acts only when the subject is another or has moved, so that it does not fight the learner's own scrolling. */
export function keepInSight() {
  const selected = scene.querySelector(".selected");
  const inspected = document.querySelector("[data-shown-address]")?.dataset.shownAddress;
  const previewed = preview.textContent.trim();
  const subject = previewed || (inspected ? `${inspected} ${selected?.id} ${selected?.parentElement.id}` : "");
  if (subject === lastSubject) return;
  if (previewed) showPane("cluster");
  const isAnother = previewed || !lastSubject.startsWith(`${inspected} `);
  if (isAnother) workspace.toggleAttribute("data-looking", Boolean(subject));
  lastSubject = subject;
  scrollToSubject();
}

new ResizeObserver(scrollToSubject).observe(scene);
onClick(".scene [data-address]", () => workspace.toggleAttribute("data-looking", Boolean(lastSubject)));

const giveRoomBack = () => workspace.removeAttribute("data-looking");
onClick("#describe", giveRoomBack);
onClick("#terminal > :not(.toolbar)", () => onPhone() && giveRoomBack());
document.getElementById("terminal").addEventListener("input", () => onPhone() && giveRoomBack());
