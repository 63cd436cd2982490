// The header's theme button, languages, menus and messages.

const root = document.documentElement;

/** In a cookie, so that the server goes by the choice from the next page on. */
function remember(name, value) {
  document.cookie = `playground_${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}

for (const link of document.querySelectorAll("#languages a")) {
  for (const type of ["click", "auxclick"]) link.addEventListener(type, () => remember("language", link.hreflang));
}

document.getElementById("theme").addEventListener("click", () => {
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  remember("theme", root.dataset.theme);
});

document.querySelector("#messages > button")?.addEventListener("click", (event) => event.target.parentElement.remove());

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));
