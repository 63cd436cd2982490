// Uploading, downloading and opening the learner's files.

import { command, fits, notice, onClick, onSignal } from "./socket.js";

const picker = document.getElementById("upload");
const terminal = document.getElementById("terminal");
let isIdle = true;

function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject });
    reader.onload = () => resolve(reader.result.split(",").at(-1));
    reader.readAsDataURL(file);
  });
}

async function upload(files) {
  for (const file of files.filter(fits)) command({ type: "upload", name: file.name, content: await base64Of(file) });
}

onClick("#upload-button", () => picker.click());

picker.addEventListener("change", async () => {
  await upload([...picker.files]);
  picker.value = "";
});

terminal.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
terminal.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  upload([...event.dataTransfer.files]);
});

onClick("[data-edit]", (button) => {
  const name = button.dataset.edit;
  const word = /^[\w./-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`;
  document.getElementById("files").open = false;
  // The line would otherwise go into an open heredoc, or to a pod's shell.
  if (isIdle) command({ type: "line", text: `nano ~/${word}` });
  else notice(terminal.dataset.busy);
});

onSignal("idle", ({ is_idle }) => (isIdle = is_idle));

onSignal("download", ({ path }) => {
  Object.assign(document.createElement("a"), { href: `file/?${new URLSearchParams({ path })}`, download: "" }).click();
});
