// The browser is no longer the learner whom this page was made for.

import { onSignal, workspace } from "./socket.js";

function show(isSignedOut) {
  document.getElementById("signed-out").hidden = !isSignedOut;
  document.getElementById("account").hidden = isSignedOut;
  // The next person at this computer must neither read the work nor add to it. It all comes back with the learner.
  workspace.hidden = isSignedOut;
  if (isSignedOut) for (const entries of workspace.querySelectorAll(".entries")) entries.replaceChildren();
}

onSignal("signed-out", () => show(true));
onSignal("start-over", () => show(false));
