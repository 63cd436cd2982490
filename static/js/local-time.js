// Times in the reader's own zone. The server writes them in UTC, and learns the zone from a hidden field.

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const language = document.documentElement.lang;
const clock = new Intl.DateTimeFormat(language, { timeStyle: "medium", hourCycle: "h23" });
const full = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

export function showLocalTimes() {
  for (const time of document.querySelectorAll("time[data-local]")) {
    const moment = new Date(time.dateTime);
    time.textContent = (time.dataset.local === "clock" ? clock : full).format(moment);
    time.title = `${full.format(moment)} (${zone})`;
    delete time.dataset.local;
  }
}

for (const input of document.querySelectorAll("input[name=zone]")) {
  const field = document.getElementById(input.dataset.for);
  // Unless the browser has put back what was typed before, which is local already.
  if (field?.defaultValue && field.value === field.defaultValue && input.value === "UTC") {
    const moment = new Date(`${field.defaultValue}Z`);
    field.value = new Date(moment - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  }
  input.value = zone;
}
for (const label of document.querySelectorAll("[data-zone]")) label.textContent = zone;
showLocalTimes();
