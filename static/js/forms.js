// Pages of forms: double clicks, the first error, and fields to copy from.

const REPEAT_MS = 3000;
const sentAt = new WeakMap();

// A second request would find the name taken or the link used, and its answer would replace the first one's.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-once]")) return;
  if (event.timeStamp - sentAt.get(form) < REPEAT_MS) event.preventDefault();
  else sentAt.set(form, event.timeStamp);
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest(".copy button");
  if (!button) return;
  const field = button.previousElementSibling;
  field.select();
  // A classroom's plain HTTP has no clipboard API.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  button.textContent = button.dataset.copied;
});

document.querySelector("[aria-invalid=true]")?.focus();
