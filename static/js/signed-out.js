// The browser is no longer the learner whom this page was made for.

import { onSignal } from "./socket.js";

function show(isSignedOut) {
  document.getElementById("signed-out").hidden = !isSignedOut;
  document.getElementById("account").hidden = isSignedOut;
}

onSignal("signed-out", () => show(true));
onSignal("start-over", () => show(false));
