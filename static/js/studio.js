// The studio's forms: buttons that take a while, and a warning before unsaved work is left behind.

const connection = document.getElementById("connection");

// A capture must include the command that is still on its way.
function terminalIsSaved() {
  return new Promise((resolve) => {
    const look = () => connection.dataset.state === "saved" && (observer.disconnect(), resolve());
    const observer = new MutationObserver(look);
    observer.observe(connection, { attributes: true });
    look();
  });
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-after-terminal]");
  if (!button || connection.dataset.state === "saved") return;
  event.preventDefault();
  await terminalIsSaved();
  button.form.requestSubmit(button);
});

document.addEventListener("input", ({ target }) => target.form?.matches("[data-guarded]") && (target.form.dataset.unsaved = ""));

document.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (event.defaultPrevented) return;
  if (button?.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return event.preventDefault();
  delete form.dataset.unsaved;
  // With unsaved work elsewhere, the author may yet choose to stay.
  if (button?.dataset.busy && !document.querySelector("[data-unsaved]")) {
    Object.assign(button, { textContent: button.dataset.busy, ariaBusy: "true" });
  }
});

addEventListener("beforeunload", (event) => document.querySelector("[data-unsaved]") && event.preventDefault());
// A page that Back brings from the cache would hold an old revision, and a busy button.
addEventListener("pageshow", (event) => event.persisted && location.reload());
