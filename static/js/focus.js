// What this tab looks at. The server keeps it only for as long as the socket lasts.

import { send, workspace } from "./socket.js";

export const focus = { type: "focus", namespace: "", uid: "", address: "", selector: "", group_by: "", events: false, history: false };
let hasLooked = false;

export function look(change) {
  hasLooked = true;
  send(Object.assign(focus, change));
}

workspace.addEventListener("htmx:wsOpen", () => hasLooked && send(focus));
