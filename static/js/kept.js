// What the browser keeps for a workspace, beyond a reload or a closed tab.

const workspace = document.getElementById("workspace");
const sandbox = workspace.getAttribute("ws-connect").replace(/^\/[\w-]+|socket\/.*$/g, "");

/** A key for localStorage. It is alike in every language, and differs for the next learner on this computer. */
export const storageKey = (name) => `${workspace.dataset.owner}:${sandbox}:${name}`;
