// Saves the text as it is typed, and shows the preview and the problems that come back.

const PAUSE_MS = 500;
const RETRY_MS = 5000;
const CONFLICT = 409;
const form = document.getElementById("autosaved");
const state = document.getElementById("save-state");
const refusal = document.getElementById("refusal");
const conflict = document.getElementById("conflict");
const pane = document.getElementById("learner-pane");
const source = form.querySelector(".code");
let step = "";
let edits = 0;
let theirRevision;
let overwrite = "";
let timer;
let queue = Promise.resolve();

const isUnsaved = () => "unsaved" in form.dataset;
const inTurn = (task) => (queue = queue.then(task));
const save = () => inTurn(() => isUnsaved() && conflict.hidden && send());

function setRevision(revision) {
  for (const field of document.querySelectorAll('[name="revision"]')) field.value = revision;
}

function refuse(text, { isConflict = false } = {}) {
  refusal.firstElementChild.textContent = text;
  refusal.hidden = false;
  conflict.hidden = !isConflict;
  state.textContent = state.dataset.failed;
}

async function post(extra) {
  const body = new FormData(form);
  for (const [name, value] of Object.entries({ step, ...extra })) body.set(name, value);
  const response = await fetch(form.action, { method: "POST", body });
  return { status: response.status, ...(await response.json()) };
}

async function send() {
  const sent = edits;
  let answer;
  try {
    answer = await post({ overwrite });
  } catch {
    timer = setTimeout(save, RETRY_MS);
    return refuse(refusal.dataset.offline);
  }
  theirRevision = answer.revision;
  if (answer.error) return refuse(answer.error, { isConflict: answer.status === CONFLICT });
  setRevision(answer.revision);
  overwrite = "";
  refusal.hidden = true;
  document.querySelector(".pages [aria-current]").classList.remove("absent");
  if (sent === edits) {
    delete form.dataset.unsaved;
    state.textContent = state.dataset.saved;
  }
  show(answer);
}

// While the text has errors, the last good preview stays.
function show({ preview, problems }) {
  document.getElementById("problems").innerHTML = problems;
  pane.toggleAttribute("data-stale", !preview);
  if (preview) pane.innerHTML = preview;
  disarm();
}

function disarm() {
  for (const button of pane.querySelectorAll("button:not([data-step])")) button.inert = true;
}

function selectLine(number) {
  const lines = source.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  source.focus();
  source.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
  source.scrollTop = (number - 5) * parseFloat(getComputedStyle(source).lineHeight);
}

form.addEventListener("input", () => {
  edits += 1;
  form.dataset.unsaved = "";
  if (conflict.hidden) state.textContent = state.dataset.saving;
  clearTimeout(timer);
  timer = setTimeout(save, PAUSE_MS);
});
form.addEventListener("submit", (event) => (event.preventDefault(), save()));

// Leaving waits for the save. If that fails, the page stays and says why.
document.addEventListener("click", async (event) => {
  const control = event.target.closest("a:not([target]), form:not(#autosaved) button");
  if (!control || !isUnsaved() || !refusal.hidden || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  await save();
  if (!isUnsaved()) control.isConnected ? control.click() : location.assign(control.href);
});

document.getElementById("keep-mine").addEventListener("click", () => {
  setRevision(theirRevision);
  overwrite = "True";
  conflict.hidden = true;
  save();
});

document.getElementById("take-theirs").addEventListener("click", ({ target }) => {
  if (!confirm(target.dataset.question)) return;
  delete form.dataset.unsaved;
  location.reload();
});

pane.addEventListener("click", ({ target }) => {
  if (!target.dataset.step) return;
  step = target.dataset.step;
  inTurn(() =>
    post({ "only-preview": "" })
      .then((answer) => answer.error || show(answer))
      .then(() => document.getElementById(target.id)?.focus())
      .catch(() => refuse(refusal.dataset.offline)),
  );
});

if (source) {
  const caret = document.getElementById("caret");
  document.addEventListener("selectionchange", () => {
    caret.textContent = `${caret.dataset.label} ${source.value.slice(0, source.selectionStart).split("\n").length}`;
  });
  const line = Number(new URLSearchParams(location.search).get("line"));
  if (line > 0) selectLine(line);
}
disarm();
