// Uploading, downloading and opening the learner's files.

import { choose } from "./editor/comparing.js";
import { command, fits, notice, onClick, onSignal } from "./socket.js";
import { activateFor, active } from "./terminal/list.js";

const picker = document.getElementById("upload");
const terminal = document.getElementById("terminal");
const replaceDialog = document.getElementById("replace-dialog");
const uploads = new Map();
const questions = [];

function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject });
    reader.onload = () => resolve(reader.result.split(",").at(-1));
    reader.readAsDataURL(file);
  });
}

/** Into the working directory, unless a folder is given. */
export async function upload(file, { folder = "", replaces = false, terminal = active.id, onDone } = {}) {
  if (!fits(file)) return;
  const content = await base64Of(file).catch(() => null);
  if (content === null) return notice(replaceDialog.dataset.unreadable.replace("NAME", () => file.name));
  uploads.set(command({ type: "upload", name: file.name, content, folder, replaces, terminal }), { file, onDone });
}

async function uploadAll(files) {
  const terminal = active.id;
  for (const file of files) await upload(file, { terminal });
}

function askToReplace() {
  if (!questions.length) return;
  const replace = ({ file, path, onDone }) => upload(file, { folder: path.replace(/[^/]*$/, ""), replaces: true, onDone });
  replaceDialog.querySelector("code").textContent = questions[0].path;
  choose(replaceDialog, {
    replace: () => replace(questions[0]),
    afterwards: () => {
      questions.shift();
      askToReplace();
    },
  });
}

onSignal("reply", ({ id, result, path }) => {
  const sent = uploads.get(id);
  if (!uploads.delete(id)) return;
  if (result === "done") sent.onDone?.();
  if (result === "exists" && questions.push({ ...sent, path }) === 1) askToReplace();
});

onClick("#upload-button", () => picker.click());

picker.addEventListener("change", async () => {
  await uploadAll([...picker.files]);
  picker.value = "";
});

terminal.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
terminal.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  uploadAll([...event.dataTransfer.files]);
});

/** Type the command that opens a file. Returns whether a terminal was free for it. */
export function editFile(path, program) {
  const [, home = "", name] = path.match(/^(\/home\/learner\/)?(.*)$/s);
  const word = /^[\w./-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`;
  // The line would otherwise go into an open heredoc, or to a pod's shell.
  const isIdle = activateFor("is_idle");
  if (isIdle) command({ type: "line", text: `${program} ${home && "~/"}${word}` });
  else notice(terminal.dataset.busy);
  return isIdle;
}

onClick("[data-edit]", (button) => {
  document.getElementById("files").open = false;
  editFile(`/home/learner/${button.dataset.edit}`, "nano");
});

export const addressOf = (path) => `file/?${new URLSearchParams({ path })}`;

onSignal("download", ({ path }) => {
  Object.assign(document.createElement("a"), { href: addressOf(path), download: "" }).click();
});
