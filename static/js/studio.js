// The studio's forms: buttons that take a while, and questions before work is replaced or left behind.

const connection = document.getElementById("connection");
let sentForm = null;

// A capture must include the command that is still on its way.
function terminalIsIdle() {
  return !["connecting", "working"].includes(connection.dataset.state);
}

function untilTerminalIsIdle() {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => terminalIsIdle() && (observer.disconnect(), resolve()));
    observer.observe(connection, { attributes: true });
  });
}

function setBusy(button, isBusy) {
  if (!button?.dataset.busy) return;
  button.dataset.label ??= button.textContent;
  button.textContent = isBusy ? button.dataset.busy : button.dataset.label;
  button.ariaBusy = isBusy ? "true" : null;
}

function isChanged(field) {
  return field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

const unsavedForm = () => [...document.querySelectorAll("form[data-unsaved]")].find((form) => form !== sentForm);

function sayWhyNot(form) {
  const reminder = form ? form.querySelector(".reminder") : document.getElementById("stayed");
  if (reminder) Object.assign(reminder, { hidden: false }).focus();
  return false;
}

document.addEventListener("input", ({ target: { form } }) => {
  if (!form?.matches("[data-guarded]")) return;
  form.toggleAttribute("data-unsaved", form.matches("[data-refused]") || [...form.querySelectorAll("input, textarea")].some(isChanged));
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-after-terminal]");
  if (!button || terminalIsIdle()) return;
  event.preventDefault();
  if (button.ariaBusy) return;
  setBusy(button, true);
  await untilTerminalIsIdle();
  setBusy(button, false);
  button.form.requestSubmit(button);
});

/** Whether the form may go. Every question comes first, so that an answer of Cancel leaves no trace. */
function maySend(form, button) {
  if (button?.ariaBusy) return false;
  if (button?.matches("[data-after-terminal]") && document.querySelector("#terminal[data-editing]")) return sayWhyNot(form);
  const unsaved = unsavedForm();
  if (unsaved && unsaved !== form && unsaved.dataset.guarded) {
    if (!confirm(unsaved.dataset.guarded)) return sayWhyNot(unsaved);
    unsaved.reset();
    delete unsaved.dataset.unsaved;
  }
  return !form.dataset.confirm || confirm(form.dataset.confirm);
}

// Before the listener that takes a second press for a double click.
document.addEventListener(
  "submit",
  (event) => {
    if (event.target.closest("#autosaved") || !event.target.closest(".studio")) return;
    if (maySend(event.target, event.submitter)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  sentForm = event.target;
  setBusy(event.submitter, true);
});

addEventListener("beforeunload", (event) => {
  const unsaved = unsavedForm();
  if (unsaved) event.preventDefault();
  // This runs once the browser's question, ours or the editor's, is answered. The author may have chosen to stay.
  setTimeout(() => {
    if (!event.defaultPrevented) return;
    if (unsaved || sentForm) sayWhyNot(unsaved);
    sentForm = null;
    for (const button of document.querySelectorAll("button[data-busy]")) setBusy(button, false);
  });
});

// A page that Back brings from the cache would hold an old revision, and a busy button.
addEventListener("pageshow", (event) => event.persisted && location.reload());
